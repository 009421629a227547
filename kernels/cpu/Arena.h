// The memory of one join on the CPU.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace refrain::kernels::cpu {

/// A hit reads some thirty arrays at scattered places, so large arrays share huge pages where the system has them.
class Arena {
public:
    /// Aligned for any vector, uninitialised, and freed with the arena. Throws std::bad_alloc.
    void* allocate(std::size_t bytes);

private:
    struct Release {
        std::size_t alignment;
        void operator()(std::byte* block) const;
    };

    std::byte* addBlock(std::size_t bytes, std::size_t alignment);

    std::vector<std::unique_ptr<std::byte, Release>> m_blocks;
    std::byte* m_spare = nullptr; ///< The unused end of the last block of huge pages.
    std::size_t m_spareBytes = 0;
};

} // namespace refrain::kernels::cpu

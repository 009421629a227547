#include "kernels/cpu/Arena.h"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace refrain::kernels::cpu {
namespace {

constexpr std::size_t cacheLine = 64;
constexpr std::size_t smallPage = 4096;
constexpr std::size_t hugePage = std::size_t{2} << 20;

std::size_t roundedUp(std::size_t bytes, std::size_t multiple) {
    return (bytes + multiple - 1) / multiple * multiple;
}

} // namespace

void Arena::Release::operator()(std::byte* block) const {
    ::operator delete(block, std::align_val_t{alignment});
}

std::byte* Arena::addBlock(std::size_t bytes, std::size_t alignment) {
    std::unique_ptr<std::byte, Release> block(
        static_cast<std::byte*>(::operator new(bytes, std::align_val_t{alignment})), {alignment});
    return m_blocks.emplace_back(std::move(block)).get();
}

void* Arena::allocate(std::size_t bytes) {
    if (bytes < hugePage / 8) {
        return addBlock(bytes, cacheLine);
    }
    // Arrays that start at different places in a page do not compete for the same sets of the cache.
    bytes = roundedUp(bytes, smallPage) + 5 * cacheLine;
    if (bytes > m_spareBytes) {
        const std::size_t skipped = m_blocks.size() * 7 * cacheLine % smallPage;
        const std::size_t size = roundedUp(skipped + (bytes < 4 * hugePage ? 4 * bytes : bytes), hugePage);
        std::byte* block = addBlock(size, hugePage);
#ifdef MADV_HUGEPAGE
        madvise(block, size, MADV_HUGEPAGE);
#endif
        m_spare = block + skipped;
        m_spareBytes = size - skipped;
    }
    m_spare += bytes;
    m_spareBytes -= bytes;
    return m_spare - bytes;
}

} // namespace refrain::kernels::cpu

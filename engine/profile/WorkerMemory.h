// The memory that a worker may use on its device, and how much of a problem fits into it.
#pragma once

#include "engine/profile/ComputeProfile.h"
#include "kernels/api/Join.h"

namespace refrain {

class WorkerMemory {
public:
    /// A `limit` of 0 goes by the device's memory. Throws InputError for a limit that no tile fits.
    WorkerMemory(const kernels::JoinProblem& problem, const ProfilePlan& plan, std::int64_t limit);

    [[nodiscard]] bool fitsWhole() const { return m_windows <= capacity(); }
    [[nodiscard]] std::int64_t tileSide() const;

    /// Whether an index fits too, for the problem or a tile's `part` of it.
    [[nodiscard]] bool hasRoomFor(const kernels::Variant& variant, const kernels::Rival& rival,
                                  const kernels::JoinProblem& part) const;

    /// For kernels::JoinOptions.
    [[nodiscard]] std::int64_t queueRecords() const;

    /// Halves the memory. False when tiles would then be too small to be worth the device.
    bool shrink();

    /// "the series needs about 19 GB and there is room for 8 GB"
    [[nodiscard]] std::string shortfall() const;

private:
    [[nodiscard]] std::int64_t reserve() const;
    [[nodiscard]] std::int64_t capacity() const { return (m_bytes - reserve()) / m_bytesPerWindow; }
    [[nodiscard]] std::int64_t bytesFor(std::int64_t windows) const;

    bool m_onGpu;
    std::int64_t m_window;
    std::int64_t m_windows; ///< Of both series.
    std::int64_t m_sidesPerTile;
    std::int64_t m_bytesPerWindow;
    std::int64_t m_bytes = 0;
    bool m_mayAskForMore = false; ///< The bytes were taken for granted, and the system may have more.
};

} // namespace refrain

#include "engine/profile/WorkerMemory.h"

#include "engine/core/Errors.h"
#include "engine/io/read/bytes/FreeMemory.h"
#include "engine/profile/Excerpt.h"

#include <fmt/format.h>

namespace refrain {
namespace {

/// A GPU's queue of hits and its buffers for copying take this much, or a quarter of a smaller room.
constexpr std::int64_t fullReserve = 640 << 20;
constexpr std::int64_t reserveForRecord = 160;

constexpr std::int64_t shortestTileSide = 64;

/// The rest is left to the display, and to other programs.
constexpr double shareOfDevice = 0.85;

/// Asking the system how much is free would be felt by a job this small.
constexpr std::int64_t bytesTakenForGranted = 256 << 20;

std::int64_t freeBytes() {
    return static_cast<std::int64_t>(shareOfDevice * std::min(static_cast<double>(io::freeMemoryBytes()), 1e18));
}

std::string memoryText(std::int64_t bytes) {
    const auto size = static_cast<double>(bytes);
    if (size >= 0.9995e9) {
        return fmt::format("{:.1f} GB", size / 1e9);
    }
    return size >= 0.9995e6 ? fmt::format("{:.3g} MB", size / 1e6) : fmt::format("{:.0f} kB", size / 1e3);
}

} // namespace

WorkerMemory::WorkerMemory(const kernels::JoinProblem& problem, const ProfilePlan& plan, std::int64_t limit)
    : m_onGpu(plan.device.kind == kernels::DeviceKind::Gpu), m_window(problem.window),
      m_windows(std::ssize(problem.series) + (problem.against ? std::ssize(*problem.against) : 0)),
      m_sidesPerTile(Excerpt::sidesNeeded(problem)), m_bytesPerWindow(bytesPerWindow(plan.variant, problem)) {
    if (limit > 0) {
        m_bytes = limit;
    } else if (m_onGpu) {
        m_bytes = static_cast<std::int64_t>(shareOfDevice * static_cast<double>(plan.device.memoryBytes));
    } else {
        m_bytes = bytesTakenForGranted;
        m_mayAskForMore = fitsWhole();
        m_bytes = fitsWhole() ? m_bytes : std::max(m_bytes, freeBytes());
    }
    if (!fitsWhole() && tileSide() < shortestTileSide) {
        const std::int64_t least = bytesFor(m_sidesPerTile * shortestTileSide + 2 * m_window);
        throw InputError(fmt::format("{} of memory is too little for a window of {}. Allow more than {}.",
                                     memoryText(m_bytes), m_window, memoryText(least + least / 50)));
    }
}

bool WorkerMemory::hasRoomFor(const kernels::Variant& variant, const kernels::Rival& rival,
                              const kernels::JoinProblem& part) const {
    const std::int64_t windows = std::ssize(part.series) + (part.against ? std::ssize(*part.against) : 0);
    const std::int64_t bytes = windows * bytesPerWindow(variant, part, rival) + reserve();
    return bytes <= m_bytes || (m_mayAskForMore && bytes <= freeBytes());
}

std::int64_t WorkerMemory::tileSide() const {
    return (capacity() - 2 * m_window) / m_sidesPerTile;
}

std::int64_t WorkerMemory::queueRecords() const {
    return m_onGpu && reserve() < fullReserve ? std::max<std::int64_t>(reserve() / reserveForRecord, 1024) : 0;
}

bool WorkerMemory::shrink() {
    m_mayAskForMore = false;
    m_bytes = std::min(m_bytes, bytesFor(m_windows)) / 2;
    return tileSide() >= std::clamp<std::int64_t>(m_windows / 64, shortestTileSide, 1 << 16);
}

std::string WorkerMemory::shortfall() const {
    return fmt::format("the series needs about {} and there is room for {}", memoryText(bytesFor(m_windows)),
                       memoryText(m_bytes));
}

std::int64_t WorkerMemory::reserve() const {
    return m_onGpu ? std::min(m_bytes / 4, fullReserve) : 0;
}

std::int64_t WorkerMemory::bytesFor(std::int64_t windows) const {
    const std::int64_t arrays = windows * m_bytesPerWindow;
    return arrays + (m_onGpu ? std::min(arrays / 3, fullReserve) : 0);
}

} // namespace refrain

#include "engine/io/read/bytes/FreeMemory.h"

#include "engine/core/Errors.h"
#include "engine/io/read/cells/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#if defined(_WIN32)
#define NOMINMAX
#include <windows.h>
#elif defined(__APPLE__)
#include <mach/mach.h>
#endif

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace refrain::io {
namespace {

constexpr std::uint64_t unknown = std::numeric_limits<std::int64_t>::max();

} // namespace

#if defined(_WIN32)

std::uint64_t freeMemoryBytes() {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof(status);
    return GlobalMemoryStatusEx(&status) ? status.ullAvailPhys : unknown;
}

#elif defined(__APPLE__)

std::uint64_t freeMemoryBytes() {
    vm_statistics64_data_t pages{};
    mach_msg_type_number_t count = HOST_VM_INFO64_COUNT;
    if (host_statistics64(mach_host_self(), HOST_VM_INFO64, reinterpret_cast<host_info64_t>(&pages), &count) !=
        KERN_SUCCESS) {
        return unknown;
    }
    return (std::uint64_t{pages.free_count} + pages.inactive_count) * vm_page_size;
}

#else

namespace {

/// The number after the word `key` in a kernel file, or its first number when there is no key.
std::optional<std::uint64_t> numberIn(const char* path, std::string_view key = {}) {
    std::ifstream file(path);
    file.imbue(std::locale::classic());
    std::string word;
    while (word != key && file >> word) {
    }
    std::uint64_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

} // namespace

std::uint64_t freeMemoryBytes() {
    const auto kibibytes = numberIn("/proc/meminfo", "MemAvailable:");
    const std::uint64_t available = kibibytes ? *kibibytes * 1024 : unknown;
    const auto containerLimit = numberIn("/sys/fs/cgroup/memory.max");
    if (!containerLimit) {
        return available;
    }
    // Cached files count towards the limit too, but they give way.
    const std::uint64_t used = numberIn("/sys/fs/cgroup/memory.stat", "anon").value_or(0);
    return std::min(available, *containerLimit - std::min(used, *containerLimit));
}

#endif

void MemoryBudget::require(double bytes) const {
    if (bytes > static_cast<double>(m_bytes)) {
        throw InputError(fmt::format("The table needs about {} of memory, and {} is free. Close other programs, leave "
                                     "columns unread or split the file.",
                                     sizeText(bytes), sizeText(static_cast<double>(m_bytes))),
                         {"text-column"});
    }
}

void preferLargePages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = std::size_t{2} << 20;
    if (bytes >= 2 * page && std::align(page, page, memory, bytes) != nullptr) {
        madvise(memory, bytes / page * page, MADV_HUGEPAGE); // Only a hint, so a refusal does not matter.
    }
#endif
}

} // namespace refrain::io

#include "kernels/common/ScreenPreparation.h"

#include <algorithm>

namespace refrain::kernels {

std::vector<Range> flaggedRows(std::span<const std::uint8_t> flags, std::int64_t rowCount, std::int64_t mergeWithin) {
    std::vector<Range> runs;
    for (auto flag = std::ranges::find(flags, 1); flag != flags.end(); flag = std::find(flag + 1, flags.end(), 1)) {
        const std::int64_t begin = (flag - flags.begin()) * groupLength;
        const std::int64_t end = std::min(begin + groupLength, rowCount);
        if (!runs.empty() && begin - runs.back().end <= mergeWithin) {
            runs.back().end = end;
        } else {
            runs.push_back({begin, end});
        }
    }
    return runs;
}

} // namespace refrain::kernels

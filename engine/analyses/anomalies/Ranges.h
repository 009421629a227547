#pragma once

#include "engine/series/Rows.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace refrain::anomalies {

/// The same rows, as ranges that are in order and apart.
inline std::vector<RowRange> mergedRanges(std::vector<RowRange> ranges) {
    std::erase_if(ranges, [](RowRange range) { return range.empty(); });
    std::ranges::sort(ranges, {}, &RowRange::begin);
    std::vector<RowRange> merged;
    for (const RowRange range : ranges) {
        if (!merged.empty() && range.begin <= merged.back().end) {
            merged.back().end = std::max(merged.back().end, range.end);
        } else {
            merged.push_back(range);
        }
    }
    return merged;
}

/// The rows from 0 up to `end` that none of `taken` holds, as ranges that are in order and apart.
inline std::vector<RowRange> rowsOutside(std::vector<RowRange> taken, std::int64_t end) {
    taken.push_back({end, end + 1});
    std::vector<RowRange> free;
    std::int64_t from = 0;
    for (const RowRange range : mergedRanges(std::move(taken))) {
        if (const RowRange between{from, std::min(range.begin, end)}; !between.empty()) {
            free.push_back(between);
        }
        from = std::max(from, range.end);
    }
    return free;
}

/// Whether any of `ranges`, which are in order and apart, holds one of `rows`.
inline bool touches(const std::vector<RowRange>& ranges, RowRange rows) {
    const auto next = std::ranges::upper_bound(ranges, rows.begin, {}, &RowRange::end);
    return next != ranges.end() && next->begin < rows.end;
}

} // namespace refrain::anomalies

#pragma once

#include "kernels/api/Join.h"

#include <stop_token>

namespace refrain::kernels {

inline void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw Interrupted();
    }
}

/// Calls `function` on consecutive parts of `range`, checking for a stop before each.
template <typename Function>
void inParts(Range range, std::int64_t partSize, const std::stop_token& stop, const Function& function) {
    for (std::int64_t begin = range.begin; begin < range.end; begin += partSize) {
        throwIfStopped(stop);
        function(Range{begin, std::min(begin + partSize, range.end)});
    }
}

} // namespace refrain::kernels

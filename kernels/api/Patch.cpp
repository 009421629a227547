#include "kernels/api/Patch.h"

namespace refrain::kernels {
namespace {

/// 1 + 2 + ... + n. Sums of these may wrap on the way to a result that fits.
std::uint64_t triangle(std::int64_t n) {
    const auto k = static_cast<std::uint64_t>(std::max<std::int64_t>(n, 0));
    return k % 2 == 0 ? k / 2 * (k + 1) : (k + 1) / 2 * k;
}

} // namespace

std::int64_t Patch::pairs(std::int64_t columnCount) const {
    if (rows.empty() || diagonals.empty()) {
        return 0;
    }
    const auto leftOf = [this](std::int64_t column) {
        return triangle(column - rows.begin - diagonals.begin) - triangle(column - rows.end - diagonals.begin) -
               triangle(column - rows.begin - diagonals.end) + triangle(column - rows.end - diagonals.end);
    };
    return static_cast<std::int64_t>(leftOf(columnCount) - leftOf(0));
}

} // namespace refrain::kernels

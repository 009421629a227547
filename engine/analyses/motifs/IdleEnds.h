// Quiet rows agree with one another, and cost a normalised distance nothing, but they are no part of a shape.
#pragma once

#include "engine/series/Rows.h"

#include <Eigen/Core>

#include <span>

namespace refrain::motifs {

/// The part of `extent` in which the occurrences move together, or are far stiller than what lies beside them. Each of
/// `columns` has the occurrences side by side, with rows beyond the extent too.
RowRange withoutIdleEnds(std::span<const Eigen::ArrayXXd> columns, RowRange extent, std::int64_t shortest);

} // namespace refrain::motifs

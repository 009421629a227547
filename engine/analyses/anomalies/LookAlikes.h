// When two anomalies are alike, and what a rejected one teaches the list.
#pragma once

#include "engine/analyses/anomalies/NormalMatches.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace refrain::analyses {

/// All of an anomaly that decides what it is like.
struct Looks {
    std::string family;    ///< Its `what`, or nothing for those that go by their shape alone.
    bool hasShape = false; ///< Then it may also be like one of another family.
    std::size_t column = 0;
    std::span<const double> values = {}; ///< Of that column, over the series.
    RowRange rows = {};
    RowRange window = {};
    double size = 0;            ///< Its farthest value from those around it.
    double toNormal = HUGE_VAL; ///< NormalMatch::meanSquare.
};

Looks looksOf(const Finding& anomaly, const Series& series, const NormalMatch& match);

struct Likeness {
    double difference = 0;    ///< From 0, for the same, up to 1.
    std::int64_t aligned = 0; ///< The row of the other that stands for the example's first.
};

/// Absent unless they are of one column and about as long. They must then be of one family and about as large, or agree
/// in shape once they are aligned, and more closely than either does with anything normal.
std::optional<Likeness> likenessOf(const Looks& example, const Looks& other);

/// Takes out the anomalies on the `rejected` rows and those that look like them. Of those that are not confident, only
/// enough stay to make `wanted`. Returns how many look-alikes went.
std::size_t dropLookAlikes(std::vector<Finding>& anomalies, std::size_t wanted, const Series& series,
                           std::span<const RowRange> rejected, const NormalMatcher& matcher, const Task& task);

} // namespace refrain::analyses

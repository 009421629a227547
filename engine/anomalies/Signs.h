// Detail: puts the spots of all cues on one scale, and scores a place by the signs that cover it.
#pragma once

#include "engine/anomalies/Signal.h"

#include <array>

namespace refrain::anomalies {

/// A spot that may be reported.
struct Sign {
    Cue cue = Cue::Shape;
    RowRange rows;
    double value = 0;
    double usual = 0;
    double strength = 0; ///< From its lead over the cue's other spots.
    double share = 1;    ///< Of the cue's readings, the one that it comes from.

    [[nodiscard]] std::int64_t middle() const { return (rows.begin + rows.end) / 2; }
    [[nodiscard]] bool covers(std::int64_t row) const;
};

/// What counts beside the cues themselves.
enum class Term {
    ShapesWhereTheyRepeat,
    PlainWhereNothingRepeats,
    SpikeWhereNothingRepeats,
    OwnStrength,
    Brevity,
    AwayFromTheEnds, ///< Recordings often start and end oddly.
    Count,
};

inline constexpr auto windowCueCount = static_cast<std::size_t>(Cue::Stuck);
using Features = std::array<double, windowCueCount + static_cast<std::size_t>(Term::Count)>;

/// Those of one column's windows.
struct Signs {
    std::vector<Sign> all;
    double disorder = 0; ///< 0 when the column's shapes repeat closely, and 1 when they do not repeat.
    std::int64_t rows = 0;

    /// Of the middle of `anchor`.
    [[nodiscard]] Features featuresAt(const Sign& anchor) const;
    [[nodiscard]] double scoreAt(const Sign& anchor) const;
    /// The sign's part in the score of a place that it covers.
    [[nodiscard]] double partOf(const Sign& sign) const;
};

Signs signsOf(const Signal& signal, std::span<const Reading> readings);

} // namespace refrain::anomalies

// When each row of a table was measured.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace refrain {

enum class TimeKind {
    None,    ///< No time column: rows are only numbered.
    Local,   ///< Timestamps with no zone given, and none assumed.
    Utc,     ///< Timestamps with a zone, or epoch numbers.
    Elapsed, ///< Plain numbers.
};

struct TimeAxis {
    TimeKind kind = TimeKind::None;
    std::vector<std::int64_t> nanoseconds; ///< Local and Utc: one a row, counted from 1970-01-01T00:00:00.
    std::vector<double> elapsed;           ///< Elapsed: one a row.
    bool isInSeconds = false;              ///< Elapsed: the unit is known, from a sample rate.

    [[nodiscard]] bool hasTimestamps() const { return kind == TimeKind::Local || kind == TimeKind::Utc; }

    /// ISO 8601 with as many decimals as the stamp needs (and `Z` for Utc), the elapsed number, or empty for None.
    [[nodiscard]] std::string text(std::int64_t row) const;
};

/// ISO 8601 without a zone, with 0, 3, 6 or 9 decimals.
std::string timestampText(std::int64_t nanoseconds);

/// A length of time in its largest whole units: "5 min", "1 d 6 h", "125 µs".
std::string durationText(double seconds);

} // namespace refrain

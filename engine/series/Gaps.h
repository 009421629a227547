// Finds the stretches of time in which a table has no rows, and treats them as the user chose.
#pragma once

#include "engine/series/Table.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace refrain {

enum class GapHandling {
    Keep,  ///< The rows stay as they are, and windows run across gaps.
    Break, ///< One row of missing values goes into each gap, so that no window spans it.
    Fill,  ///< Resample to an even step and interpolate short gaps and runs of missing values; break at longer gaps.
};

struct GapOptions {
    GapHandling handling = GapHandling::Keep;
    std::int64_t longestFill = 10; ///< Fill: the most rows in a row that are interpolated.

    /// Fill: the step to resample to, in seconds or in the unit of elapsed time. Unset: the table's usual step.
    std::optional<double> step;

    bool operator==(const GapOptions&) const = default;
};

/// Sets `table.gaps`, inserts or resamples rows as `options` says, and adds notices. A gap is a step more than 1.5
/// times the usual one. Throws InputError when the result would have more than `maxRows` rows. Unless it
/// `followsCalendar`, a longer step counts from the first row and not from midnight, as in the projects of Refrain 0.1.
void handleGaps(Table& table, const GapOptions& options, std::int64_t maxRows, bool followsCalendar = true);

/// Sets `table.gaps` alone.
void findGapsAgain(Table& table);

/// Bridges each run of up to `longestFill` missing values between two others by a line. Returns how many it filled.
std::int64_t interpolate(std::span<double> values, std::int64_t longestFill);

/// The same for every column, with a notice. No run crosses the rows `breaks`.
void fillMissingValues(Table& table, std::int64_t longestFill, std::vector<std::size_t> breaks = {});

} // namespace refrain

#include "engine/analyses/regimes/BoundaryText.h"

#include "engine/analyses/regimes/Constants.h"
#include "engine/core/Words.h"
#include "engine/series/SuggestWindow.h"
#include "engine/stats/LineFit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace refrain::regimes {
namespace {

std::string movement(std::string_view what, double from, double to, double scale) {
    return fmt::format("the {} {} from {} to {}", what, to > from ? "rises" : "falls", roundedText(from, scale),
                       roundedText(to, scale));
}

std::string shapeText(std::span<const double> column, RowRange before, RowRange after) {
    constexpr std::int64_t rowsRead = 16384;
    const RowRange near = widened({before.end, before.end}, rowsRead);
    const auto cycleIn = [&](RowRange rows) {
        const WindowSuggestion cycle = suggestWindow(column.subspan(rows.begin, rows.size()));
        // The strongest period may be several cycles.
        return cycle.isPeriod && cycle.strength >= evenCycleStrength ? cycle.shortest : 0;
    };
    const std::int64_t from = cycleIn(before.within(near));
    const std::int64_t to = cycleIn(after.within(near));
    if (std::min(from, to) == 0 || 10 * std::abs(to - from) <= std::max(from, to)) {
        return "the shapes change";
    }
    return fmt::format("the cycle {} from {} to {} rows", to > from ? "lengthens" : "shortens", from, to);
}

} // namespace

std::string changeText(std::span<const double> column, RowRange before, RowRange after, Change found) {
    const LineFit first(column, before);
    const LineFit second(column, after);
    const auto [calm, rough] = std::minmax({first.deviation(), second.deviation()});
    const double rise = std::abs(second.mean() - first.mean());
    const double cut = static_cast<double>(after.begin) - 0.5;
    const double jump = std::abs(second.at(cut) - first.at(cut));
    if (first.count() == 0 || second.count() == 0 || !std::isfinite(rough + rise + jump)) {
        return "the values change";
    }
    if (found == Change::Trend) {
        return movement("slope", first.slope(), second.slope(), std::abs(second.slope() - first.slope())) + " a row";
    }
    const bool spreads = rough > std::exp(minSpreadChange) * calm;
    if (spreads && std::min(jump, rise) < (found == Change::Spread ? 1 : minLevelChange) * rough) {
        return movement("standard deviation", first.deviation(), second.deviation(), rough - calm);
    }
    if (found == Change::Level || std::min(jump, rise) > minLevelChange * rough) {
        // On a slope, the means say little of the step between them.
        return std::abs(second.mean() - first.mean() - second.at(cut) + first.at(cut)) < jump / 2
                   ? movement("mean", first.mean(), second.mean(), rise)
                   : movement("level", first.at(cut), second.at(cut), jump);
    }
    if (found == Change::Spread) {
        const auto stepIn = [&](RowRange rows) {
            LineFit steps;
            for (std::int64_t row = rows.begin + 1; row < rows.end; ++row) {
                steps.add(0, std::abs(column[row] - column[row - 1]));
            }
            return steps.mean();
        };
        const std::string shape = shapeText(column, before, after);
        const double from = stepIn(before);
        const double to = stepIn(after);
        return shape.ends_with("rows") ? shape : movement("usual step between rows", from, to, std::abs(to - from));
    }
    return shapeText(column, before, after);
}

} // namespace refrain::regimes

// Where the behaviour changes.
#include "engine/algorithms/Regimes.h"
#include "engine/analyses/Parts.h"
#include "engine/regimes/Segmentation.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain::analyses {
namespace {

constexpr std::string_view crossingsCurve = "Neighbours that cross";

void byArcs(const Inputs& inputs, std::optional<int> count, Result& result, const Task& task) {
    const std::span<const double> values = inputs.series.values();
    Regimes found = findRegimes(values, result.window,
                                profileOf(values, std::nullopt, result.window, {}, task)->profile, count, task.stop);
    for (const std::int64_t boundary : found.boundaries) {
        result.add("B", {{}, FindingKind::Plain, boundary, result.window, found.crossings[boundary]});
    }
    result.curves.push_back({std::string(crossingsCurve), std::move(found.crossings)});
}

std::string reasonFor(const RegimeBoundary& boundary, std::span<const RegimeStretch> stretches) {
    constexpr std::array changes{"shapes change", "level changes", "spread changes", "trend changes"};
    const auto after =
        std::ranges::find(stretches, boundary.row, [](const RegimeStretch& each) { return each.rows.begin; });
    return fmt::format("From {} to {}: the {}{}.", regimeName(std::prev(after)->regime), regimeName(after->regime),
                       changes.at(static_cast<std::size_t>(boundary.change)),
                       boundary.clear ? "" : ", perhaps by chance");
}

void byNeighbours(const Inputs& inputs, std::optional<int> count, Result& result, const Task& task) {
    result.channels = columnsInScope(inputs);
    Segmentation found = segmentSeries(valuesOf(inputs.series, result.channels), {count, result.window}, task);
    for (const RegimeBoundary& boundary : found.boundaries) {
        result.add("B", {.label = {},
                         .position = boundary.row,
                         .length = std::min(result.window, inputs.series.size() - boundary.row),
                         .value = boundary.crossings,
                         .reasons = {reasonFor(boundary, found.stretches)},
                         .channels = columnsAt(result.channels, boundary.columns)});
    }
    found.crossings.resize(inputs.series.size() - result.window + 1);
    result.curves.push_back({std::string(crossingsCurve), std::move(found.crossings)});
    result.stretches = std::move(found.stretches);
}

void runRegimes(const Inputs& inputs, Result& result, const Task& task) {
    const auto wanted = static_cast<int>(inputs.settings.get<std::int64_t>("regimes"));
    const bool isFluss = inputs.settings.get<std::string>("method") == "fluss";
    (isFluss ? byArcs : byNeighbours)(inputs, wanted > 0 ? std::optional(wanted) : std::nullopt, result, task);
    result.valueName = "crossings";
    const std::int64_t count = std::ssize(result.findings) + 1;
    const std::int64_t kinds =
        result.stretches.empty() ? count : std::ranges::max(result.stretches, {}, &RegimeStretch::regime).regime + 1;
    result.summary = count == 1 ? "One regime: the behaviour shows no clear change."
                                : fmt::format("{} regimes{}. The fewer neighbours cross a boundary, the clearer it is.",
                                              kinds, kinds < count ? fmt::format(" in {} stretches", count) : "");
    if (count < wanted) {
        result.notices.push_back(fmt::format("There is no room for {} regimes. Choose fewer{}.", wanted,
                                             isFluss ? ", or a shorter window" : ""));
    }
    if (isFluss && !columnsInScope(inputs).empty()) {
        result.notices.push_back(fmt::format("FLUSS reads one column, which is \"{}\".", inputs.series.name()));
    }
}

} // namespace

Analysis regimes() {
    return {.id = "regimes",
            .title = "Regimes",
            .purpose = "Find where the behaviour changes",
            .parameters = withColumns(
                {windowParameter(),
                 {.name = "regimes", .caption = "How many", .help = "How many regimes (default: as many as are clear)"},
                 {.name = "method",
                  .type = ParameterType::Choice,
                  .caption = "Method",
                  .help = "By nearest neighbours at several lengths and plain shifts, or by FLUSS",
                  .usual = std::string("neighbours"),
                  .choices = {{"neighbours", "Neighbours and shifts"}, {"fluss", "FLUSS"}}}}),
            .presentation = {.decimals = 4, .marks = Presentation::Marks::Boundaries, .showsWhole = true},
            .run = runRegimes};
}

} // namespace refrain::analyses

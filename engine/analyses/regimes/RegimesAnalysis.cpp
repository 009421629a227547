// Where the behaviour changes.
#include "engine/analyses/Parts.h"
#include "engine/analyses/regimes/BoundaryText.h"
#include "engine/analyses/regimes/Segmentation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace refrain::analyses {
namespace {

constexpr std::size_t maxColumnsDescribed = 3;

std::string reasonFor(const RegimeBoundary& boundary, std::span<const RegimeStretch> stretches, const Series& series,
                      std::span<const std::size_t> channels) {
    const auto after =
        std::ranges::find(stretches, boundary.row, [](const RegimeStretch& each) { return each.rows.begin; });
    const std::vector<std::span<const double>> columns = valuesOf(series, channels);
    std::string changes;
    for (const std::size_t column : boundary.columns | std::views::take(maxColumnsDescribed)) {
        changes += (changes.empty() ? "" : "; ") +
                   (channels.empty() ? "" : fmt::format("in {}, ", series.table().label(channels[column]))) +
                   regimes::changeText(columns[column], std::prev(after)->rows, after->rows,
                                       column == boundary.columns.front() ? boundary.change : Change::Shape);
    }
    return fmt::format("From {} to {}: {}{}.", regimeName(std::prev(after)->regime), regimeName(after->regime), changes,
                       boundary.isClear() ? "" : ", perhaps by chance");
}

void runRegimes(const Inputs& inputs, Result& result, const Task& task) {
    const auto wanted = static_cast<int>(inputs.settings.get<std::int64_t>("regimes"));
    const bool isFluss = inputs.settings.get<std::string>("method") == "fluss";
    const std::optional<int> asked = wanted > 0 ? std::optional(wanted) : std::nullopt;
    result.channels = isFluss ? std::vector<std::size_t>() : columnsInScope(inputs);
    Segmentation found = isFluss
                             ? segmentByFluss(inputs.series.values(), result.window, asked, task)
                             : segmentSeries(valuesOf(inputs.series, result.channels), {asked, result.window}, task);
    for (const RegimeBoundary& boundary : found.boundaries) {
        result.add("B", {.position = boundary.row,
                         .length = std::min(result.window, inputs.series.size() - boundary.row),
                         .value = boundary.crossings,
                         .reasons = isFluss ? std::vector<std::string>()
                                            : std::vector{reasonFor(boundary, found.stretches, inputs.series,
                                                                    result.channels)},
                         .channels = columnsAt(result.channels, boundary.columns)});
    }
    found.crossings.resize(inputs.series.size() - result.window + 1);
    result.curves.push_back({isFluss ? "Neighbours that cross" : "Shapes in common", std::move(found.crossings)});
    for (const RegimeStretch& stretch : found.stretches) {
        result.tables["stretches"].push_back(
            {.label = regimeName(stretch.regime),
             .position = stretch.rows.begin,
             .length = stretch.rows.size(),
             .value = static_cast<double>(stretch.regime),
             .cells = {{"typical_position", stretch.typical.begin}, {"typical_length", stretch.typical.size()}}});
    }
    const std::int64_t count = std::ssize(result.findings) + 1;
    const std::span<const Finding> stretches = result.table("stretches");
    const std::int64_t kinds =
        stretches.empty() ? count : std::llround(std::ranges::max(stretches, {}, &Finding::value).value) + 1;
    result.summary = count == 1 ? "One regime: the behaviour shows no clear change."
                                : fmt::format("{} regimes{}. The fewer crossings a boundary has, the clearer it is.",
                                              kinds, kinds < count ? fmt::format(" in {} stretches", count) : "");
    if (count < wanted) {
        result.notices.push_back(fmt::format("There is no room for {} regimes. Choose fewer{}.", wanted,
                                             isFluss ? ", or a shorter window" : ""));
    }
    if (isFluss && !columnsInScope(inputs).empty()) {
        result.notices.push_back(fmt::format("FLUSS reads one column, which is \"{}\".", inputs.series.name()));
    }
}

/// A stretch's value is the number of its regime.
NamedSpan spanOf(const Finding& stretch, RowRange rows) {
    return {stretch.label, static_cast<std::size_t>(std::llround(stretch.value)), rows};
}

std::vector<NamedSpan> regimeBand(const Result& result) {
    std::vector<NamedSpan> band;
    for (const Finding& stretch : result.table("stretches")) {
        band.push_back(spanOf(stretch, stretch.rows()));
    }
    return band;
}

/// The two that meet at the boundary. FLUSS names none.
std::span<const Finding> stretchesAround(const Result& result, const Finding& boundary) {
    const std::span<const Finding> all = result.table("stretches");
    const auto after = std::ranges::find(all, boundary.position, &Finding::position);
    return after != all.end() && after != all.begin() ? std::span(std::prev(after), 2) : all.first(0);
}

/// A boundary is shown by what is typical on either side of it.
Overlay boundaryOverlay(const Result& result, const Finding& boundary) {
    Overlay overlay;
    for (const Finding& stretch : stretchesAround(result, boundary)) {
        const auto begin = cellOr(stretch.cells, "typical_position", std::int64_t{0});
        overlay.typical.push_back(
            spanOf(stretch, {begin, begin + cellOr(stretch.cells, "typical_length", std::int64_t{0})}));
        overlay.normalised = false;
    }
    return overlay;
}

Layout regimeLayout() {
    using namespace field;
    Layout layout = entries(
        {value("crossings", "Crossings", "How much its two sides have in common, from 0 to 1; lower is clearer", 2)});
    Listing& boundaries = layout.listings[0];
    std::ranges::find(boundaries.json, field::channels.key, &Field::key)->key = "columns";
    *std::ranges::find(boundaries.text, column.key, &Field::key) = channelsText.captioned(column.caption);
    boundaries.badge = derived("to", FieldType::Text, {}, {}, [](const Entry& entry) {
        const std::span<const Finding> around = stretchesAround(entry.result, *entry.finding);
        return around.empty() ? Cell() : "to " + around[1].label;
    });

    const Field regime =
        label.named("regime").captioned("Regime").meaning("The name of its regime, which it keeps when it returns");
    constexpr Field typicalPosition{.key = "typical_position",
                                    .type = FieldType::Position,
                                    .caption = "Typical at",
                                    .help = "Where a window starts that is typical of that regime"};
    constexpr Field typicalLength{
        .key = "typical_length", .type = FieldType::Whole, .help = "That window's length", .unit = "rows"};
    layout.listings.push_back(
        {.key = "stretches",
         .isFurther = true,
         .json = {regime, position, length, typicalPosition, typicalLength, field::time, endTime, sourceRow},
         .text = {regime, position, length, field::time, typicalPosition}});
    return layout;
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
                  .help = "By the mix of shapes and by plain shifts, or by FLUSS",
                  .defaultValue = std::string("neighbours"),
                  .choices = {{"neighbours", "Shapes and shifts"}, {"fluss", "FLUSS"}}}}),
            .layout = regimeLayout(),
            .pictures = {.marks = Pictures::Marks::Boundaries,
                         .showsWhole = true,
                         .band = regimeBand,
                         .overlay = boundaryOverlay},
            .run = runRegimes};
}

} // namespace refrain::analyses

// What repeats most closely.
#include "engine/analyses/motifs/MotifsAnalysis.h"

#include "engine/analyses/Parts.h"
#include "engine/analyses/PickedLists.h"
#include "engine/analyses/motifs/MotifSets.h"
#include "engine/profile/search/MotifsAndDiscords.h"
#include "engine/series/SuggestWindow.h"
#include "engine/series/WindowLength.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain {

std::optional<double> similarityOfMotif(const Result& motifs, const Finding& motif) {
    if (!motifs.isPicked) { // Leaves room for a set's looser occurrences.
        return std::clamp(1 - 3 * (1 - cellOr(motif.cells, "correlation", 0.0)), 0.5, 0.9999);
    }
    const double radius = occurrenceRadius(motif.value, motif.length);
    return motifs.spec.metric == Metric::Normalised
               ? std::optional(kernels::correlationAt(radius, static_cast<double>(motif.length)))
               : std::nullopt;
}

namespace analyses {
namespace {

/// Only a window that was asked for, and nothing that needs sets, gives the pairs of its profile.
bool wantsPairs(const Settings& settings) {
    return settings.has(setting::window) &&
           std::ranges::none_of(std::array{setting::sets, setting::anyLength, setting::columns, setting::allColumns},
                                [&](std::string_view name) { return settings.has(name); });
}

void listSets(const Inputs& inputs, Result& result, const Task& task) {
    const std::optional<std::int64_t> window = inputs.settings.find<std::int64_t>(setting::window);
    result.window = window ? *window : suggestWindow(inputs.series.values()).window;
    const bool searchesLengths =
        inputs.settings.has(setting::anyLength) || !(window || inputs.settings.has(setting::sets));
    result.channels = columnsInScope(inputs);
    const MotifSetOptions options{inputs.picking(), searchesLengths ? std::nullopt : std::optional(result.window),
                                  inputs.memo("motifs", {setting::top, setting::window})};
    for (const MotifSet& set : findMotifSets(valuesOf(inputs.series, result.channels), options, task)) {
        result.add("M", {.kind = FindingKind::Repeat,
                         .position = set.positions[0],
                         .length = set.length,
                         .value = set.distance,
                         .reasons = {fmt::format("{} occurrences of {} rows{}, with a correlation of {:.3f}{}.",
                                                 set.positions.size(), set.length,
                                                 durationInBrackets(inputs.series, set.length), set.correlation,
                                                 set.clear ? "" : ", perhaps by chance")},
                         .matches = {set.positions.begin() + 1, set.positions.end()},
                         .channels = columnsAt(result.channels, set.columns),
                         .cells = {{"correlation", set.correlation},
                                   {"clear", set.clear},
                                   {"lengths", set.lengths},
                                   {"distances", set.distances}}});
    }
    result.summary = "The shapes that repeat, each with all of its occurrences.";
    if (std::ranges::none_of(result.findings, [](const Finding& each) { return cellOr(each.cells, "clear", false); })) {
        result.notices.emplace_back("No motif is clear: nothing repeats more closely than chance would have it.");
    }
}

void runMotifs(const Inputs& inputs, Result& result, const Task& task) {
    if (!wantsPairs(inputs.settings)) {
        listSets(inputs, result, task);
        return;
    }
    const auto profile = profileOf(inputs.series.values(), std::nullopt, inputs.window(), {}, task);
    Result picked = pickLists(inputs.series, *profile, inputs.picking(), task.stop).motifs;
    picked.recipe = result.recipe;
    picked.notices.insert(picked.notices.begin(), profile->notices.begin(), profile->notices.end());
    result = std::move(picked);
}

bool arePairs(const Result& result) {
    return result.isPicked;
}

bool areSets(const Result& result) {
    return !result.isPicked;
}

/// Sets from a project of an earlier release have none.
bool haveOwnMeasures(const Result& result) {
    return areSets(result) && (result.findings.empty() || result.findings.front().cells.contains("lengths"));
}

Layout motifLayout() {
    using namespace field;
    const Field closest = value("distance", "Distance", "Between its first two occurrences");
    constexpr Field correlation{.key = "correlation",
                                .caption = "Correlation",
                                .help = "Of a set: the mean correlation of its occurrences with the most typical one",
                                .decimals = 3,
                                .appliesTo = areSets};
    constexpr Field clear{.key = "clear",
                          .type = FieldType::Switch,
                          .caption = "Clear",
                          .help = "Of a set: whether it repeats more closely than chance would have it",
                          .appliesTo = areSets};
    constexpr Field ownLength =
        derived("length", FieldType::Whole, "Length", "How long it is. In CSV and in `lengths`, that occurrence's own",
                [](const Entry& entry) -> Cell { return entry.finding->rowsOf(entry.occurrence).size(); })
            .in("rows");
    constexpr Field ownDistance =
        derived("own_distance", FieldType::Real, {},
                "Of a set: from the most typical occurrence, after stretching it to that one's length",
                [](const Entry& entry) -> Cell {
                    return entry.finding->ofOccurrence<double>("distances", entry.occurrence);
                })
            .when(haveOwnMeasures);
    constexpr Field count = derived("count", FieldType::Whole, "Count", {},
                                    [](const Entry& entry) -> Cell { return std::ssize(entry.finding->matches) + 1; });
    constexpr Field matchTime = derived("match_time", FieldType::Time, "Match time", {}, [](const Entry& entry) {
                                    return field::time.of(entry.occurrences().at(1));
                                }).when(arePairs);
    constexpr Field alsoAt = derived("also_at", FieldType::Wholes, "Also at", {}, [](const Entry& entry) -> Cell {
        const std::vector<std::int64_t>& matches = entry.finding->matches;
        return std::vector(matches.begin() + (arePairs(entry.result) ? 1 : 0), matches.end());
    });
    constexpr Field firstColumn =
        derived("column", FieldType::Text, {}, "The column that carries it best", [](const Entry& entry) {
            return entry.finding->channels.empty() ? column.of(entry)
                                                   : entry.series.table().label(entry.finding->channels[0]);
        });
    const auto isCounted = [](const Result& result) { return hasFurtherOccurrences(result.spec, result.selfJoin); };
    return {
        {window, profileKind, metric, neighbours, threshold, approximate},
        {{.key = "motifs",
          .sheet = "Motifs",
          .heading = "Motifs",
          .values = {closest},
          .csv = {rank, occurrence, position, ownLength, closest, field::time, endTime, sourceRow, firstColumn,
                  eventLabel, verdict, approximate.when(isApproximate), ownDistance},
          .hasRowPerOccurrence = true,
          .json = {position.perOccurrence("positions"), length, closest, correlation, clear,
                   ownLength.perOccurrence("lengths").when(haveOwnMeasures), ownDistance.perOccurrence("own_distances"),
                   field::channels.named("columns"), field::time.perOccurrence("times"),
                   endTime.perOccurrence("end_times"), sourceRow.perOccurrence("source_rows"),
                   eventLabel.perOccurrence("event_labels"), verdict.perOccurrence("verdicts")},
          .text = {rank, closest.rounded(5).when(arePairs), length.when(areSets), count.when(areSets), correlation,
                   clear, position, field::time, match.when(arePairs), matchTime, alsoAt, channelsText},
          .window = {label, position.captioned("Starts at"), closest.when(arePairs),
                     length.captioned("Rows").when(areSets), count.when(isCounted)},
          .badge = clear.captioned("clear")}}};
}

} // namespace

Analysis motifs() {
    Parameter window = windowParameter();
    window.help = "Rows, or a length of time such as 1d; the motifs are then its closest pairs (default: auto)";
    window.mayStayUnset = true;
    return {.id = "motifs",
            .title = "Motifs",
            .purpose = "List the shapes that repeat",
            .parameters = withColumns(withMasks({window,
                                                 {.name = setting::sets,
                                                  .type = ParameterType::Switch,
                                                  .help = "Rank the motifs as sets at that window",
                                                  .scope = ParameterScope::Series},
                                                 {.name = setting::anyLength,
                                                  .type = ParameterType::Switch,
                                                  .help = "Search the motifs' lengths, though a window is given",
                                                  .scope = ParameterScope::Series,
                                                  .excludes = {setting::sets}},
                                                 topParameter(3),
                                                 includeConstantParameter(),
                                                 {.name = setting::dismiss,
                                                  .type = ParameterType::RowsList,
                                                  .help = "Let no motif touch these rows",
                                                  .scope = ParameterScope::Series}})),
            .layout = motifLayout(),
            .mainList = FindingKind::Repeat,
            .isPickedWith = wantsPairs,
            .run = runMotifs};
}

} // namespace analyses
} // namespace refrain

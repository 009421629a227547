// Every occurrence of a stretch, a motif or a pattern.
#include "engine/algorithms/Matches.h"
#include "engine/algorithms/Occurrences.h"
#include "engine/analyses/Parts.h"
#include "engine/core/Errors.h"

#include <fmt/core.h>

#include <cmath>

namespace refrain::analyses {
namespace {

struct Likeness {
    std::optional<RowRange> rows; ///< Absent when the pattern is the other series.
    std::optional<double> leastCorrelation;
};

/// Unless a similarity was given, that of a motif's own occurrences applies.
Likeness likenessOf(const Inputs& inputs, const Task& task) {
    Likeness like{inputs.settings.find<RowRange>("like"), inputs.settings.find<double>("similarity")};
    if (const std::optional<std::int64_t> rank = inputs.settings.find<std::int64_t>("motif")) {
        const std::int64_t window = inputs.window();
        FindingOptions picking = inputs.picking();
        picking.top = static_cast<int>(*rank);
        const auto profile = profileOf(inputs.series.values(), std::nullopt, window, {}, task);
        const std::vector<Motif> found = pickFindings(inputs.series.values(), *profile, picking, task.stop).motifs;
        if (std::ssize(found) < *rank) {
            throw InputError(
                fmt::format("There is no motif {}: the series has {} at this window.", *rank, found.size()));
        }
        like.rows = {found.back().positions[0], found.back().positions[0] + window};
        like.leastCorrelation = like.leastCorrelation.value_or(
            kernels::correlationAt(occurrenceRadius(found.back().distance, window), static_cast<double>(window)));
    }
    return like;
}

void runSimilar(const Inputs& inputs, Result& result, const Task& task) {
    const double split = inputs.settings.has("motif") ? 0.9 : 0;
    const auto [rows, least] = likenessOf(inputs, task.part(0, split));
    if (!rows && !inputs.other) {
        throw InputError("There is no pattern to look for. Give a range of rows or a file.");
    }
    const Series pattern = rows ? inputs.series.slice(rows->begin, rows->end) : *inputs.other;
    const auto window = static_cast<double>(pattern.size());
    MatchOptions options{.mask = inputs.picking().mask};
    if (!least) {
        options.most = inputs.picking().top;
    } else if (std::abs(*least) <= 1) {
        options.radius = std::sqrt(2 * window * (1 - *least)) + 1e-5;
    } else {
        throw InputError("A similarity is a correlation. Choose one from -1 to 1.");
    }
    Matches matches = findMatches(inputs.series.values(), pattern.values(), options, task.part(split, 1));
    const std::int64_t origin = rows ? rows->begin : 0;
    for (const Match& match : matches.found) {
        Finding& finding = result.add("", {.label = {},
                                           .kind = FindingKind::Repeat,
                                           .position = match.position,
                                           .length = pattern.size(),
                                           .value = kernels::correlationAt(match.distance, window),
                                           .matches = {origin},
                                           .matchesAreElsewhere = !rows});
        if (rows && match.position == origin) {
            finding.reasons = {"The pattern itself."};
        }
    }
    result.window = 0;
    result.valueName = "correlation";
    result.curves.push_back({"Distance to the pattern", std::move(matches.distances)});
    result.summary =
        fmt::format("{} of {} rows{}.", counted(result.findings.size(), "occurrence", "occurrences"), pattern.size(),
                    least ? fmt::format(" with a correlation of at least {:.4g}", *least) : "");
}

} // namespace

Analysis similar() {
    Parameter window = windowParameter();
    window.needs = "motif";
    Parameter top = topParameter(10);
    window.scope = top.scope = ParameterScope::Scripts;
    return {.id = "similar",
            .title = "Find similar",
            .purpose = "Find every occurrence of a stretch, a motif or a pattern",
            .parameters = withMasks({{.name = "like", .type = ParameterType::Rows, .help = "Look for these rows"},
                                     {.name = "pattern",
                                      .type = ParameterType::Series,
                                      .caption = "Load…",
                                      .help = "Look for the series in this file",
                                      .excludes = {"like"}},
                                     {.name = "motif",
                                      .help = "Look for this motif; 1 is the best",
                                      .scope = ParameterScope::Scripts,
                                      .excludes = {"like", "pattern"}},
                                     window,
                                     top,
                                     {.name = "similarity",
                                      .type = ParameterType::Correlation,
                                      .caption = "At least",
                                      .help = "List every match with at least this correlation",
                                      .excludes = {setting::top}}}),
            .presentation = {.decimals = 4, .member = "Match"},
            .run = runSimilar};
}

} // namespace refrain::analyses

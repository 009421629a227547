// Every occurrence of a stretch, a motif or a pattern.
#include "engine/analyses/Analyses.h"
#include "engine/analyses/Parts.h"
#include "engine/core/Errors.h"
#include "engine/profile/search/Matches.h"
#include "engine/profile/search/MotifsAndDiscords.h"
#include "engine/stats/Runs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace refrain::analyses {
namespace {

constexpr std::int64_t maxMatchesCounted = 10'000;
constexpr double minClearGap = 0.3;
constexpr double closeCorrelation = 0.8;

struct Likeness {
    std::optional<RowRange> rows; ///< Absent when the pattern is the other series.
    std::optional<double> minCorrelation;
    std::int64_t most = 0;            ///< To list, when there is no least correlation.
    std::vector<std::size_t> columns; ///< Empty for the series alone.
};

/// With no window it is a set, which lists as many matches as it has. A pair's radius is that of its own occurrences.
Likeness likenessOf(const Inputs& inputs, const Task& task) {
    Likeness like{inputs.settings.find<RowRange>("like"), inputs.settings.find<double>("similarity"),
                  inputs.picking().top, columnsInScope(inputs)};
    const std::optional<std::int64_t> rank = inputs.settings.find<std::int64_t>("motif");
    if (!rank) {
        return like;
    }
    Inputs ranking = inputs;
    ranking.settings.set(setting::top, *rank);
    const Result motifs = runAnalysis({std::string(mainList(FindingKind::Repeat).id)}, ranking, task);
    if (std::ssize(motifs.findings) < *rank) {
        throw InputError(fmt::format("There is no motif {}: the series has {}{}.", *rank, motifs.findings.size(),
                                     motifs.isPicked ? " at this window" : ""));
    }
    const Finding& motif = motifs.findings.back();
    like.rows = motif.rows();
    like.columns = motif.channels;
    if (!motifs.isPicked) {
        like.most = std::ssize(motif.matches) + 1;
    } else if (!like.minCorrelation && inputs.settings.get<std::string>("metric") != nameOf(Metric::Plain)) {
        like.minCorrelation =
            kernels::correlationAt(occurrenceRadius(motif.value, motif.length), static_cast<double>(motif.length));
    }
    return like;
}

MatchOptions matchOptionsOf(const Inputs& inputs, std::optional<double> minCorrelation, std::int64_t window) {
    MatchOptions options{.mask = inputs.picking().mask,
                         .metric = inputs.settings.get<std::string>("metric") == nameOf(Metric::Plain)
                                       ? Metric::Plain
                                       : Metric::Normalised,
                         .warp = static_cast<double>(inputs.settings.get<std::int64_t>("warp")) / 100};
    if (minCorrelation && !(std::abs(*minCorrelation) <= 1)) {
        throw InputError("A similarity is a correlation. Choose one from -1 to 1.");
    }
    if (minCorrelation && options.metric == Metric::Normalised) {
        options.radius = std::sqrt(2 * static_cast<double>(window) * (1 - *minCorrelation)) + 1e-5;
    } else {
        options.maxCount = std::max<std::int64_t>(inputs.picking().top, maxMatchesCounted);
    }
    return options;
}

/// How many of the matches, nearest first, lie before the widest gap. 0 when there is none to speak of.
std::size_t countStandingOut(std::span<const Finding> matches, double negligible) {
    std::size_t best = 0;
    double bestGain = 0;
    for (std::size_t count = 2; count < matches.size(); ++count) {
        const double gap = std::log((matches[count].value + negligible) / (matches[count - 1].value + negligible));
        if (const double gain = gap * std::sqrt(static_cast<double>(count - 1)); gap > minClearGap && gain > bestGain) {
            bestGain = gain;
            best = count;
        }
    }
    return best;
}

std::string countsText(const Result& result, std::span<const Finding> all, std::int64_t window) {
    const auto points = static_cast<double>(window);
    const bool isPlain = result.spec.metric == Metric::Plain;
    if (const std::size_t standing =
            countStandingOut(all, isPlain ? all[all.size() / 2].value / 20 + 1e-300 : std::sqrt(points) / 10);
        standing > 0) {
        return fmt::format(" In all, {} stand out from the rest of the series.", standing);
    }
    const auto close = std::ranges::count_if(all, [&](const Finding& each) {
        return isPlain ? each.value <= 2 * all[result.findings.size() - 1].value
                       : kernels::correlationAt(each.value, points) >= closeCorrelation;
    });
    return fmt::format(" In all, {}{} {}.", close, close >= maxMatchesCounted ? " or more" : "",
                       isPlain ? "are within twice the last one's distance"
                               : fmt::format("have a correlation of at least {}", closeCorrelation));
}

/// A column in which the pattern has a missing value, or no shape to compare, is left out while another remains.
std::vector<std::size_t> tellingColumns(const Series& series, const Series& pattern, std::vector<std::size_t> columns,
                                        Metric metric, Result& result) {
    std::vector<std::size_t> telling;
    std::vector<std::string> others;
    const ColumnValues values = valuesOf(pattern, sameColumnsIn(pattern, series, columns));
    for (std::size_t at = 0; at < columns.size(); ++at) {
        if (missingRanges(values[at]).empty() && (metric == Metric::Plain || !isConstant(values[at]))) {
            telling.push_back(columns[at]);
        } else {
            others.push_back(series.table().label(columns[at]));
        }
    }
    if (!telling.empty() && !others.empty()) {
        result.notices.push_back(
            fmt::format("Left out, since the pattern is constant or missing there: {}.", fmt::join(others, ", ")));
    }
    return telling.empty() ? std::move(columns) : std::move(telling);
}

/// Nearest first, each with its distance as its value. The curve is of the series itself.
std::vector<Finding> matchesEverywhere(const Inputs& inputs, const Series& pattern, const MatchOptions& options,
                                       Result& result, const Task& task) {
    std::vector<std::optional<std::size_t>> places{std::nullopt};
    std::ranges::copy(othersNamed(inputs, result.recipe, "in"), std::back_inserter(places));
    std::vector<Finding> all;
    double done = 0;
    for (const std::optional<std::size_t> other : places) {
        const Series& series = other ? inputs.others[*other] : inputs.series;
        if (other && series.size() < pattern.size()) {
            result.notices.push_back(fmt::format("{} is shorter than the pattern.", series.table().sourceName));
            continue;
        }
        MatchOptions own = options;
        own.mask.ranges.resize(other ? 0 : own.mask.ranges.size());
        const auto count = static_cast<double>(places.size());
        const auto columnsOf = [&](const Series& each) {
            return valuesOf(each, sameColumnsIn(each, inputs.series, result.channels));
        };
        Matches matches =
            findMatches(columnsOf(series), columnsOf(pattern), own, task.part(done / count, (done + 1) / count));
        ++done;
        for (const Match& match : matches.found) {
            all.push_back({{}, FindingKind::Repeat, match.position, match.length, match.distance});
            if (other) {
                placeInOther(all.back(), inputs, *other);
            }
        }
        if (!other) {
            result.curves.push_back({"Distance to the pattern", std::move(matches.distances)});
        }
    }
    std::ranges::stable_sort(all, {}, &Finding::value);
    return all;
}

void runSimilar(const Inputs& inputs, Result& result, const Task& task) {
    const double split = inputs.settings.has("motif") ? 0.9 : 0;
    const auto [rows, least, most, columns] = likenessOf(inputs, task.part(0, split));
    if (!rows && !inputs.other) {
        throw InputError("There is no pattern to look for. Give a range of rows or a file.");
    }
    const Series pattern = rows ? inputs.series.slice(rows->begin, rows->end) : *inputs.other;
    const MatchOptions options = matchOptionsOf(inputs, least, pattern.size());
    result.channels = tellingColumns(inputs.series, pattern, columns, options.metric, result);
    const bool isPlain = options.metric == Metric::Plain;
    const bool hasRadius = std::isfinite(options.radius);
    const std::vector<Finding> all = matchesEverywhere(inputs, pattern, options, result, task.part(split, 1));
    for (Finding finding : std::span(all).first(hasRadius ? all.size() : std::min<std::size_t>(all.size(), most))) {
        finding.value =
            isPlain ? finding.value : kernels::correlationAt(finding.value, static_cast<double>(pattern.size()));
        if (!rows || finding.length <= inputs.series.size()) {
            finding.matches = {rows ? std::min(rows->begin, inputs.series.size() - finding.length) : 0};
        }
        finding.matchesAreElsewhere = !rows;
        finding.channels = result.channels;
        finding.reasons.assign(finding.rows() == rows && !finding.outside ? 1 : 0, "The pattern itself.");
        result.add("", std::move(finding));
    }
    result.window = 0;
    result.spec.metric = options.metric;
    result.summary = fmt::format(
        "{} of {}{} rows{}{}{}.", counted(result.findings.size(), "occurrence"), options.warp > 0 ? "about " : "",
        pattern.size(), result.channels.size() > 1 ? fmt::format(" in {} columns", result.channels.size()) : "",
        hasRadius ? fmt::format(" with a correlation of at least {:.4g}", *least) : "",
        options.warp > 0 ? ", measured after warping" : "");
    if (all.size() > result.findings.size() && !result.findings.empty()) {
        result.summary += countsText(result, all, pattern.size());
    }
    if (least && isPlain) {
        result.notices.emplace_back("A plain distance has no correlation, so the nearest are listed.");
    }
}

} // namespace

Analysis similar() {
    Parameter window = windowParameter();
    window.needs = "motif";
    window.mayStayUnset = true;
    Parameter top = topParameter(10);
    window.scope = top.scope = ParameterScope::Scripts;
    return {.id = "similar",
            .title = "Find similar",
            .purpose = "Find every occurrence of a stretch, a motif or a pattern",
            .parameters = withColumns(withMasks(
                {{.name = "like", .type = ParameterType::Rows, .help = "Look for these rows"},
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
                  .excludes = {setting::top}},
                 {.name = "metric",
                  .type = ParameterType::Choice,
                  .caption = "Compare",
                  .help = "plain lets level and scale count",
                  .defaultValue = std::string(nameOf(Metric::Normalised)),
                  .choices = {{nameOf(Metric::Normalised), "By shape"}, {nameOf(Metric::Plain), "By plain values"}}},
                 {.name = "warp",
                  .caption = "Warp %",
                  .help = "Let the pattern run faster or slower by up to this percentage",
                  .defaultValue = std::int64_t{0},
                  .min = 0,
                  .max = 100},
                 {.name = "in",
                  .type = ParameterType::SeriesList,
                  .caption = "Also in",
                  .help = "Search these series too"}})),
            .layout = entries(
                {field::value("correlation", "Correlation", "With the pattern", 4).when([](const Result& result) {
                     return result.spec.metric != Metric::Plain;
                 }),
                 field::value("distance", "Distance", "From the pattern, by plain values", 4)
                     .when([](const Result& result) { return result.spec.metric == Metric::Plain; })}),
            .pictures = {.member = "Match"},
            .run = runSimilar};
}

} // namespace refrain::analyses

// What is new and what is shared, against a second series or a normal range.
#include "engine/analyses/Parts.h"
#include "engine/core/Errors.h"
#include "engine/stats/Moving.h"
#include "engine/stats/Quantile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace refrain::analyses {
namespace {

/// Twice the accuracy of a profile.
constexpr double exactMatchDistance = 2e-5;

/// The median, but more in a column whose windows mostly match exactly.
double usualAmong(std::vector<double> distances) {
    std::erase_if(distances, [](double each) { return !std::isfinite(each); });
    return distances.empty() ? 1
                             : std::max({sampledMedian(distances), std::ranges::max(distances) / 100,
                                         std::numeric_limits<double>::min()});
}

/// A finding in one column, and how its distance compares with that column's usual one.
struct Weighed {
    Finding finding;
    double timesUsual = 0;
};

/// Those that overlap become one entry, which names the columns of all.
void addFirst(std::vector<Weighed> all, std::string_view prefix, std::size_t top, Result& result) {
    std::vector<Finding> kept;
    for (Weighed& each : all) {
        const auto host = std::ranges::find_if(kept, [&](const Finding& other) {
            return other.column != each.finding.column && overlap(other.rows(), each.finding.rows());
        });
        if (host != kept.end() && std::ranges::count(host->channels, each.finding.column) == 0) {
            host->channels.push_back(each.finding.channels.front());
        } else if (host == kept.end()) {
            if (kept.size() == top) {
                break;
            }
            kept.push_back(std::move(each.finding));
        }
    }
    for (Finding& finding : kept) {
        result.add(prefix, std::move(finding));
    }
}

void runCompare(const Inputs& inputs, Result& result, const Task& task) {
    const std::optional<RowRange> rows = inputs.other ? std::nullopt : inputs.settings.find<RowRange>(setting::normal);
    if (!rows && !inputs.other) {
        throw InputError("There is nothing to compare with. Give a normal range of rows or a file.");
    }
    const Series normal = rows ? inputs.series.slice(rows->begin, rows->end) : *inputs.other;
    const bool isPlain = inputs.settings.get<std::string>(setting::metric) == nameOf(Metric::Plain);
    result.spec.metric = isPlain ? Metric::Plain : Metric::Normalised;
    result.channels = columnsInScope(inputs);
    const auto values = valuesOf(inputs.series, result.channels);
    const auto normalValues = valuesOf(normal, sameColumnsIn(normal, inputs.series, result.channels));
    FindingOptions picking = inputs.picking();
    if (rows) {
        picking.mask.ranges.push_back(*rows);
    }
    const std::int64_t origin = rows ? rows->begin : 0;
    const bool isSeveral = values.size() > 1;
    std::vector<Weighed> fresh;
    std::vector<Weighed> shared;
    std::vector<double> curve;
    for (std::size_t at = 0; at < values.size(); ++at) {
        const auto shareOf = [&](std::size_t done) {
            return static_cast<double>(done) / static_cast<double>(values.size());
        };
        const auto joined = profileOf(values[at], normalValues[at], inputs.window(), result.spec,
                                      task.part(shareOf(at), shareOf(at + 1)));
        const std::vector<double>& distances = joined->profile.distance;
        const double usual = isSeveral ? usualAmong(distances) : 1;
        const auto weighed = [&](FindingKind kind, std::int64_t position, std::int64_t match, double distance,
                                 const char* reason) {
            Finding finding{{}, kind, position, result.window, distance, {reason}, {origin + match}, !rows};
            finding.channels = columnsAt(result.channels, {&at, 1});
            finding.column = finding.channels.empty() ? std::nullopt : std::optional(finding.channels.front());
            return Weighed{std::move(finding), distance / usual};
        };
        for (const Discord& discord : pickDiscords(values[at], *joined, picking, task.stop)) {
            if (discord.distance > (isPlain ? 0 : exactMatchDistance)) {
                fresh.push_back(weighed(FindingKind::Anomaly, discord.position, discord.neighbour, discord.distance,
                                        "New: nothing normal is like it."));
            }
        }
        for (const Motif& motif : pickPairs(values[at], *joined, picking, task.stop)) {
            shared.push_back(weighed(FindingKind::Repeat, motif.positions[0], motif.positions[1], motif.distance,
                                     "Shared with what is normal."));
        }
        curve.resize(distances.size(), absent);
        std::ranges::transform(distances, curve, curve.begin(), [&](double distance, double most) {
            return isSeveral && !std::isfinite(distance) ? most : std::fmax(distance / usual, most);
        });
        result.notices = joined->notices;
    }
    std::ranges::stable_sort(fresh, std::greater(), &Weighed::timesUsual);
    std::ranges::stable_sort(shared, {}, &Weighed::timesUsual);
    addFirst(std::move(fresh), "N", picking.top, result);
    addFirst(std::move(shared), "S", picking.top, result);
    result.curves.push_back(
        {isSeveral ? "Distance to normal, over the column's usual" : "Distance to normal", std::move(curve)});
    const bool isAnyNew = !result.findings.empty() && result.findings[0].kind == FindingKind::Anomaly;
    result.summary = (isAnyNew ? "What is new, and what is shared, against " : "Nothing is new against ") +
                     (rows        ? fmt::format("rows {}:{}.", origin, rows->end)
                      : isSeveral ? normal.table().sourceName + '.'
                                  : fmt::format("\"{}\" in {}.", normal.name(), normal.table().sourceName));
}

} // namespace

Analysis compare() {
    return {.id = "compare",
            .title = "Compare with normal",
            .purpose = "List what is new and what is shared, against a file or a normal range",
            .parameters = withColumns(withMasks({windowParameter(),
                                                 {.name = setting::normal,
                                                  .type = ParameterType::Rows,
                                                  .help = "The rows that are normal",
                                                  .scope = ParameterScope::Series},
                                                 {.name = setting::against,
                                                  .type = ParameterType::Series,
                                                  .caption = "A file…",
                                                  .help = "The file that is normal",
                                                  .scope = ParameterScope::Series,
                                                  .excludes = {setting::normal}},
                                                 {.name = setting::metric,
                                                  .type = ParameterType::Choice,
                                                  .help = "plain lets level and scale count (default: normalised)",
                                                  .choices = {{nameOf(Metric::Normalised)}, {nameOf(Metric::Plain)}},
                                                  .scope = ParameterScope::Series},
                                                 topParameter(3)})),
            .layout = entries({distance()}),
            .run = runCompare};
}

} // namespace refrain::analyses

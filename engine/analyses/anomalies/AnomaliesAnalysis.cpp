// The one anomaly list, from every detector.
#include "engine/analyses/Parts.h"
#include "engine/analyses/anomalies/Anomalies.h"
#include "engine/analyses/anomalies/AnomalyLayout.h"
#include "engine/analyses/anomalies/Kinds.h"
#include "engine/analyses/anomalies/Reasons.h"
#include "engine/profile/InParallel.h"
#include "engine/series/WindowLength.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace refrain::analyses {
namespace {

std::vector<Finding> findingsOf(const AnomalyList& list, const Series& series) {
    const std::optional<double> step = secondsPerRow(series);
    std::vector<Finding> findings;
    for (const Anomaly& anomaly : list.anomalies) {
        const std::optional<double> seconds = refrain::anomalies::secondsOver(anomaly.rows(), series, step);
        findings.push_back({.kind = FindingKind::Anomaly,
                            .position = anomaly.position,
                            .length = anomaly.length,
                            .value = anomaly.score,
                            .reasons = anomaly.reasons,
                            .channels = anomaly.columns,
                            .onsets = anomaly.onsets,
                            .column = anomaly.columns.empty() ? std::nullopt : std::optional(anomaly.columns.front()),
                            .cells = {{"rarity", anomaly.rarity},
                                      {"confident", anomaly.confident},
                                      {"what", anomaly.what},
                                      {"duration", seconds ? Cell(*seconds) : Cell()}}});
        for (const Evidence& evidence : anomaly.evidence) {
            findings.back().parts.push_back({.label = std::string(nameOf(evidence.detector)),
                                             .position = evidence.position,
                                             .length = evidence.length,
                                             .value = evidence.value,
                                             .cells = {{"times_usual", evidence.timesUsual},
                                                       {"score", evidence.score},
                                                       {"rarity", evidence.rarity}}});
        }
    }
    return findings;
}

/// Cuts it only at a number that the user gave, and labels what stays.
void settleList(Result& result, const Inputs& inputs) {
    std::vector<Finding>& findings = result.findings;
    const std::int64_t confident = std::ranges::count_if(findings, isConfident);
    if (const int top = inputs.picking().top; inputs.settings.has(setting::topIsGiven) && top < std::ssize(findings)) {
        findings.resize(top);
        if (top < confident) {
            result.notices.push_back(
                fmt::format("{} anomalies are confident, and the list is cut after {}, as asked.", confident, top));
        }
    }
    for (std::size_t rank = 0; rank < findings.size(); ++rank) {
        findings[rank].label = fmt::format("A{}", rank + 1);
    }
    result.cells["confident_anomalies"] = confident;
    result.summary =
        confident == 0 ? "No anomaly is confident." : counted(confident, "anomaly is", "anomalies are") + " confident.";
    mentionMissingData(inputs.series, result);
}

/// Gives each finding its normal match, where that is wanted. Returns the looks of the confident ones, by their ranks.
std::vector<std::optional<Looks>> compareWithNormal(Result& result, const Inputs& inputs, const NormalMatcher& matcher,
                                                    const Task& task) {
    std::vector<std::optional<Looks>> looks(result.findings.size());
    inParallel(task, std::ssize(result.findings), inputs.series.size(), [&](std::int64_t rank, const Task& each) {
        Finding& finding = result.findings[rank];
        const bool isNeeded = inputs.wantsMatches || isConfident(finding);
        const NormalMatch match = isNeeded ? matcher.matchOf(finding, each) : NormalMatch();
        finding.matches.assign(match.position ? 1 : 0, match.position.value_or(0));
        finding.matchesAreElsewhere = match.isElsewhere;
        if (isConfident(finding)) {
            looks[rank] = looksOf(finding, inputs.series, match);
        }
    });
    return looks;
}

void addKinds(Result& result, std::span<const std::optional<Looks>> looks, std::int64_t rows,
              const std::stop_token& stop) {
    std::vector<Looks> grouped;
    std::vector<Finding*> findings;
    for (std::size_t rank = 0; rank < looks.size(); ++rank) {
        if (looks[rank]) {
            grouped.push_back(*looks[rank]);
            findings.push_back(&result.findings[rank]);
        }
    }
    std::vector<Finding>& table = result.tables["kinds"];
    for (const Kind& kind : kindsOf(grouped, stop)) {
        Finding& row = table.emplace_back(*findings[kind.typical]);
        row.label = fmt::format("K{}", table.size());
        row.matches.clear();
        row.matchesAreElsewhere = false;
        std::vector<std::string> labels;
        for (std::size_t at = 0; at < kind.members.size(); ++at) {
            Finding& member = *findings[kind.members[at]];
            member.cells["kind"] = row.label;
            labels.push_back(member.label);
            if (kind.members[at] != kind.typical) {
                row.matches.push_back(std::clamp<std::int64_t>(kind.aligned[at], 0, rows - row.length));
            }
        }
        row.cells["typical"] = findings[kind.typical]->label;
        row.cells["count"] = std::ssize(labels);
        row.cells["members"] = std::move(labels);
    }
}

AnomalyOptions searchOptionsIn(const Inputs& inputs) {
    const FindingOptions picking = inputs.picking();
    AnomalyOptions options{
        .top = picking.top,
        .window = inputs.settings.find<std::int64_t>(setting::window),
        .mask = picking.mask,
        .includeConstantWindows = picking.includeConstantWindows,
        .normal = inputs.settings.get<std::vector<RowRange>>(setting::normalRanges),
        .normalSeries = inputs.other,
        .columns = columnsInScope(inputs),
        .memo = inputs.memo("anomalies", {setting::top, setting::topIsGiven, setting::window, setting::rejected})};
    for (const std::string& name : inputs.settings.get<std::vector<std::string>>("detectors")) {
        options.detectors.push_back(*std::ranges::find(allDetectors, name, [](Detector each) { return nameOf(each); }));
    }
    if (const auto rejected = inputs.settings.get<std::vector<RowRange>>(setting::rejected); !rejected.empty()) {
        constexpr std::int64_t spareForLookAlikes = 100;
        options.top = static_cast<int>(std::min<std::int64_t>(picking.top + std::ssize(rejected) + spareForLookAlikes,
                                                              std::numeric_limits<int>::max()));
    }
    return options;
}

void runAnomalies(const Inputs& inputs, Result& result, const Task& task) {
    const auto* kept =
        inputs.earlier ? std::any_cast<std::shared_ptr<const Forecast>>(&inputs.earlier->reusable) : nullptr;
    const std::shared_ptr<const Forecast> known = kept != nullptr ? *kept : nullptr;
    const auto rejected = inputs.settings.get<std::vector<RowRange>>(setting::rejected);
    AnomalyOptions options = searchOptionsIn(inputs);
    options.forecast = known.get();
    result.channels = options.columns;
    AnomalyList list = findAnomalies(inputs.series, options, task.part(0, 0.96));
    result.findings = findingsOf(list, inputs.series);
    result.cells["anomaly_windows"] = list.windows;
    result.notices = list.notices;
    result.scores = std::make_shared<const RowScores>(
        RowScores{std::move(list.scores), std::move(list.columnScores), list.threshold});
    result.reusable = known ? known : list.forecast;

    KnownRows rows{options.normal, options.normalSeries, options.mask.ranges};
    rows.leftOut.insert(rows.leftOut.end(), rejected.begin(), rejected.end());
    const NormalMatcher matcher(inputs.series, result.findings, rows);
    if (!rejected.empty()) {
        const std::size_t alike = dropLookAlikes(result.findings, inputs.picking().top, inputs.series, rejected,
                                                 matcher, task.part(0.96, 0.98));
        result.notices.push_back("Left out: " + counted(rejected.size(), "rejected anomaly", "rejected anomalies") +
                                 " and " + counted(alike, "look-alike") + '.');
    }
    settleList(result, inputs);
    addKinds(result, compareWithNormal(result, inputs, matcher, task.part(0.98, 1)), inputs.series.size(), task.stop);
}

Overlay anomalyOverlay(const Result& /*result*/, const Finding& anomaly) {
    // Normalising would hide what any other detector saw.
    const std::string_view first = anomaly.parts.empty() ? std::string_view() : anomaly.parts.front().label;
    return {first == nameOf(Detector::Shape) || first == nameOf(Detector::KthNeighbour), contextOf(anomaly.length)};
}

} // namespace

Analysis anomalies() {
    Parameter window = windowParameter();
    window.mayStayUnset = true;
    Parameter detectors{.name = "detectors",
                        .type = ParameterType::Choices,
                        .help = "The detectors to use (default: all but forecast)",
                        .scope = ParameterScope::Scripts};
    for (const Detector detector : allDetectors) {
        detectors.choices.push_back({nameOf(detector)});
    }
    std::vector<Parameter> parameters =
        withColumns(withMasks({window, topParameter(AnomalyOptions().top), detectors, includeConstantParameter()}));
    std::ranges::copy(normalParameters(), std::back_inserter(parameters));
    return {.id = "anomalies",
            .title = "Anomalies",
            .purpose = "Rank the anomalies that all detectors find, with reasons",
            .parameters = std::move(parameters),
            .layout = anomalyLayout(),
            .pictures = {.overlay = anomalyOverlay},
            .mainList = FindingKind::Anomaly,
            .run = runAnomalies};
}

} // namespace refrain::analyses

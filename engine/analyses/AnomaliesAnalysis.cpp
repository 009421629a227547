// The one anomaly list, from every detector.
#include "engine/algorithms/Discords.h"
#include "engine/analyses/Analyses.h"
#include "engine/analyses/LookAlikes.h"
#include "engine/analyses/MainLists.h"
#include "engine/analyses/Parts.h"

#include <algorithm>

namespace refrain {

void addAnomalies(Result& result, const AnomalyList& list, const Series& series) {
    for (const Anomaly& anomaly : list.anomalies) {
        result.add("A", {.label = {},
                         .kind = FindingKind::Anomaly,
                         .position = anomaly.position,
                         .length = anomaly.length,
                         .value = anomaly.score,
                         .reasons = anomaly.reasons,
                         .channels = anomaly.columns,
                         .column = anomaly.columns.empty() ? std::nullopt : std::optional(anomaly.columns.front()),
                         .evidence = anomaly.evidence,
                         .rarity = anomaly.rarity,
                         .confident = anomaly.confident,
                         .onsets = anomaly.onsets});
    }
    result.windows = list.windows;
    result.valueName = "score";
    result.notices = list.notices;
    result.summary = "Shape, level, spread and more, at every window length, on one scale.";
    analyses::mentionMissingData(series, result);
}

void matchWithNormal(Result& result, const Series& series, std::vector<RowRange> masked, const Task& task) {
    for (const Finding& finding : result.findings) {
        masked.push_back(finding.rows());
    }
    const DiscordOptions normal{.picking = {.mask = {std::move(masked)}}};
    for (Finding& finding : result.findings) {
        // A few rows alone match anything.
        const std::int64_t margin = contextOf(finding.length);
        const RowRange rows =
            RowRange{finding.position - margin, finding.rows().end + margin}.within({0, series.size()});
        Discord discord{rows.begin};
        addNormalMatches({&discord, 1}, series.withColumn(finding.columnIn(series)).values(), rows.size(), normal,
                         task);
        finding.matches.assign(discord.normalMatch == noNeighbour ? 0 : 1,
                               discord.normalMatch + finding.position - rows.begin);
    }
}

namespace analyses {
namespace {

void runAnomalies(const Inputs& inputs, Result& result, const Task& task) {
    const FindingOptions picking = inputs.picking();
    const std::shared_ptr<const Forecast> known = inputs.earlier ? inputs.earlier->forecast : nullptr;
    AnomalyOptions options{.top = picking.top,
                           .window = inputs.settings.find<std::int64_t>(setting::window),
                           .mask = picking.mask,
                           .includeConstantWindows = picking.includeConstantWindows,
                           .forecast = known.get(),
                           .normal = inputs.settings.get<std::vector<RowRange>>(setting::normalRanges),
                           .normalSeries = inputs.other,
                           .columns = columnsInScope(inputs)};
    for (const std::string& name : inputs.settings.get<std::vector<std::string>>("detectors")) {
        options.detectors.push_back(*std::ranges::find(allDetectors, name, [](Detector each) { return nameOf(each); }));
    }
    result.channels = options.columns;
    const auto rejected = inputs.settings.get<std::vector<RowRange>>(setting::rejected);
    if (!rejected.empty()) {
        constexpr std::int64_t spareForLookAlikes = 100;
        options.top = static_cast<int>(std::min<std::int64_t>(picking.top + std::ssize(rejected) + spareForLookAlikes,
                                                              std::numeric_limits<int>::max()));
    } else if (inputs.onPartial) {
        options.onFirstList = [&](const AnomalyList& list) {
            Result first = result;
            addAnomalies(first, list, inputs.series);
            inputs.onPartial(first);
        };
    }
    const double split = inputs.wantsMatches ? 0.97 : 1;
    AnomalyList list = findAnomalies(inputs.series, options, task.part(0, split));
    if (!rejected.empty()) {
        const std::size_t alike =
            analyses::dropLookAlikes(list.anomalies, picking.top, inputs.series, rejected, task.part(split, split));
        list.notices.push_back(
            "Left out: " + analyses::counted(rejected.size(), "rejected anomaly", "rejected anomalies") + " and " +
            analyses::counted(alike, "look-alike", "look-alikes") + '.');
    }
    addAnomalies(result, list, inputs.series);
    result.forecast = known ? known : list.forecast;
    if (inputs.wantsMatches) {
        matchWithNormal(result, inputs.series, picking.mask.ranges, task.part(split, split));
    }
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
    return {.id = anomaliesId,
            .title = "Anomalies",
            .purpose = "Rank the anomalies that all detectors find, with reasons",
            .parameters = std::move(parameters),
            .presentation = {.decimals = 1, .layout = Presentation::Layout::Anomalies},
            .run = runAnomalies};
}

} // namespace analyses
} // namespace refrain

// The one anomaly list, from every detector.
#include "engine/analyses/Parts.h"
#include "engine/analyses/anomalies/Anomalies.h"
#include "engine/analyses/anomalies/LookAlikes.h"
#include "engine/profile/InParallel.h"
#include "engine/profile/search/Discords.h"

#include <algorithm>
#include <iterator>

namespace refrain::analyses {
namespace {

void addAnomalies(Result& result, const AnomalyList& list, const Series& series) {
    for (const Anomaly& anomaly : list.anomalies) {
        Finding& finding =
            result.add("A", {.kind = FindingKind::Anomaly,
                             .position = anomaly.position,
                             .length = anomaly.length,
                             .value = anomaly.score,
                             .reasons = anomaly.reasons,
                             .channels = anomaly.columns,
                             .onsets = anomaly.onsets,
                             .column = anomaly.columns.empty() ? std::nullopt : std::optional(anomaly.columns.front()),
                             .cells = {{"rarity", anomaly.rarity}, {"confident", anomaly.confident}}});
        for (const Evidence& evidence : anomaly.evidence) {
            finding.parts.push_back({.label = std::string(nameOf(evidence.detector)),
                                     .position = evidence.position,
                                     .length = evidence.length,
                                     .value = evidence.value,
                                     .cells = {{"times_usual", evidence.timesUsual},
                                               {"score", evidence.score},
                                               {"rarity", evidence.rarity}}});
        }
    }
    result.cells["anomaly_windows"] = list.windows;
    result.notices = list.notices;
    result.summary = "Shape, level, spread and more, at every window length, on one scale.";
    mentionMissingData(series, result);
}

/// Gives each finding its nearest window that overlaps no finding and none of `masked`.
void matchWithNormal(Result& result, const Series& series, std::vector<RowRange> masked, const Task& task) {
    for (const Finding& finding : result.findings) {
        masked.push_back(finding.rows());
    }
    const DiscordOptions normal{.picking = {.mask = {std::move(masked)}}};
    inParallel(task, std::ssize(result.findings), series.size(), [&](std::int64_t at, const Task& each) {
        Finding& finding = result.findings[at];
        // A few rows alone match anything.
        const RowRange rows = widened(finding.rows(), contextOf(finding.length)).within({0, series.size()});
        Discord discord{rows.begin};
        addNormalMatches({&discord, 1}, series.withColumn(finding.columnIn(series)).values(), rows.size(), normal,
                         each);
        finding.matches.assign(discord.normalMatch == noNeighbour ? 0 : 1,
                               discord.normalMatch + finding.position - rows.begin);
    });
}

void runAnomalies(const Inputs& inputs, Result& result, const Task& task) {
    const FindingOptions picking = inputs.picking();
    const auto* kept =
        inputs.earlier ? std::any_cast<std::shared_ptr<const Forecast>>(&inputs.earlier->reusable) : nullptr;
    const std::shared_ptr<const Forecast> known = kept != nullptr ? *kept : nullptr;
    AnomalyOptions options{.top = picking.top,
                           .window = inputs.settings.find<std::int64_t>(setting::window),
                           .mask = picking.mask,
                           .includeConstantWindows = picking.includeConstantWindows,
                           .forecast = known.get(),
                           .normal = inputs.settings.get<std::vector<RowRange>>(setting::normalRanges),
                           .normalSeries = inputs.other,
                           .columns = columnsInScope(inputs),
                           .memo = inputs.memo("anomalies", {setting::top, setting::window, setting::rejected})};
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
            dropLookAlikes(list.anomalies, picking.top, inputs.series, rejected, task.part(split, split));
        list.notices.push_back("Left out: " + counted(rejected.size(), "rejected anomaly", "rejected anomalies") +
                               " and " + counted(alike, "look-alike") + '.');
    }
    addAnomalies(result, list, inputs.series);
    result.reusable = known ? known : list.forecast;
    if (inputs.wantsMatches) {
        matchWithNormal(result, inputs.series, picking.mask.ranges, task.part(split, 1));
    }
}

Overlay anomalyOverlay(const Result& /*result*/, const Finding& anomaly) {
    if (anomaly.parts.empty()) {
        return {};
    }
    // Normalising would hide what any other detector saw.
    const std::string& first = anomaly.parts.front().label;
    return {first == nameOf(Detector::Shape) || first == nameOf(Detector::KthNeighbour), contextOf(anomaly.length)};
}

Layout anomalyLayout() {
    using namespace field;
    const Field score = value("score", "Score", "How unusual it is; higher is more so", 1);
    constexpr Field rarity{.key = "rarity",
                           .help = "2 means that about one series in 100 has such an entry by chance, 3 one in 1,000"};
    constexpr Field confident{.key = "confident",
                              .type = FieldType::Switch,
                              .caption = "Confident",
                              .help = "Whether it is unlikely to be chance"};
    constexpr Field detectors =
        derived("detectors", FieldType::Texts, {}, "The detectors that saw it, the strongest first",
                [](const Entry& entry) -> Cell {
                    std::vector<std::string> names(entry.finding->parts.size());
                    std::ranges::transform(entry.finding->parts, names.begin(), &Finding::label);
                    return names;
                });
    constexpr Field evidence{.key = "evidence", .type = FieldType::Parts, .help = "What each detector saw"};
    return {{},
            {{.key = "anomalies",
              .sheet = "Anomalies",
              .heading = "Anomalies",
              .values = {score},
              .csv = {rank, position, length, score, reasons, detectors, field::time, endTime, sourceRow, column,
                      firstSeenIn, eventLabel, verdict},
              .json = {position, length, score, rarity, confident, field::channels.named("columns"), onsets, eventLabel,
                       verdict, reasons, evidence, field::time, endTime, sourceRow},
              .parts = {label.named("detector").meaning("The detector's name"),
                        position,
                        length,
                        value("value", {}, "The detector's own measure"),
                        {.key = "times_usual", .help = "That value over the one of an ordinary window"},
                        {.key = "score", .help = "Its part in the anomaly's score"},
                        rarity.meaning("The anomaly's rarity, were this its only evidence")},
              .beside = {{.key = "anomaly_windows",
                          .type = FieldType::Wholes,
                          .help = "The windows that were searched",
                          .unit = "rows"}},
              .text = {rank, score, position, length, field::time, confident, reasons},
              .window = {label, position.captioned("Starts at"), score},
              .badge = confident.captioned("confident")}}};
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

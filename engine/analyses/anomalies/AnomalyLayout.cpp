#include "engine/analyses/anomalies/AnomalyLayout.h"

#include "engine/analyses/anomalies/Reasons.h"
#include "engine/core/Words.h"

#include <algorithm>
#include <string>
#include <vector>

namespace refrain::analyses {
namespace {

bool hasSeveralColumns(const Result& result) {
    return result.channels.size() > 1;
}

/// A list that an earlier Refrain saved has none of the fields that came with the scores.
constexpr Field ifScored(const Field& field) {
    return field.when([](const Result& result) { return result.scores != nullptr; });
}

/// Kinds of one anomaly each say no more than the list.
bool hasLikeAnomalies(const Result& result) {
    return !result.kinds().empty() && !result.kinds().front().matches.empty();
}

Cell lastingText(const Entry& entry) {
    return refrain::anomalies::spanText(entry.finding->length, cellOr(entry.finding->cells, "duration", 0.0));
}

Cell kindText(const Entry& entry) {
    const std::string label = hasLikeAnomalies(entry.result) ? entry.finding->kindLabel() : "";
    return (label.empty() ? "" : label + ' ') + cellOr(entry.finding->cells, "what", std::string());
}

Cell someColumns(const Entry& entry) {
    const Cell names = field::channels.of(entry);
    return names == Cell() ? names : someOf(std::get<std::vector<std::string>>(names), 3);
}

Cell firstReason(const Entry& entry) {
    return entry.finding->reasons.empty() ? Cell() : entry.finding->reasons.front();
}

Cell detectorNames(const Entry& entry) {
    std::vector<std::string> names(entry.finding->parts.size());
    std::ranges::transform(entry.finding->parts, names.begin(), &Finding::label);
    return names;
}

constexpr Field whatItIs{.key = "what",
                         .type = FieldType::Text,
                         .caption = "What",
                         .help = "In a few plain words, such as spike, low level or unusual shape"};
constexpr Field howLong = derived("lasts", FieldType::Text, "Lasts", "How long it is", lastingText);

Listing anomalyListing() {
    using namespace field;
    const Field score = value("score", "Score", "How unusual it is; higher is more so", 1);
    constexpr Field rarity{.key = "rarity",
                           .help = "2 means that about one generated series in 100 has such a score by chance"};
    constexpr Field confident{.key = "confident",
                              .type = FieldType::Switch,
                              .caption = "Confident",
                              .help = "Whether it is unlikely to be chance"};
    constexpr Field duration{
        .key = "duration", .help = "How long it lasts, when the series has times", .unit = "seconds"};
    constexpr Field kind{
        .key = "kind", .type = FieldType::Text, .help = "The kind that a confident one belongs to, such as K1"};
    constexpr Field sentence =
        derived("sentence", FieldType::Text, "What happened", "What happened: the first of the reasons", firstReason);
    constexpr Field detectors =
        derived("detectors", FieldType::Texts, {}, "The detectors that saw it, the strongest first", detectorNames);
    constexpr Field evidence{.key = "evidence", .type = FieldType::Parts, .help = "What each detector saw"};
    constexpr Field kindInWords = derived("kind", FieldType::Text, "Kind", "Its kind, and what it is", kindText);
    constexpr Field columns = derived("columns", FieldType::Text, "Columns", "The columns that take part", someColumns)
                                  .when(hasSeveralColumns);
    constexpr Field confidentCount{.key = "confident_anomalies",
                                   .type = FieldType::Whole,
                                   .help = "How many are confident, also when the list is cut"};
    constexpr Field threshold =
        derived("anomaly_threshold", FieldType::Real, {}, "The score from which an anomaly is confident",
                [](const Entry& entry) -> Cell { return entry.result.scores->threshold; });
    return {.key = "anomalies",
            .sheet = "Anomalies",
            .heading = "Anomalies",
            .values = {score},
            .csv = {rank, position, length, score, reasons, detectors, field::time, endTime, sourceRow, column,
                    firstSeenIn, confident, ifScored(duration), ifScored(whatItIs), ifScored(kind),
                    channelsText.named("columns").when(hasSeveralColumns), sentence, eventLabel, verdict},
            .json = {position, length, score, rarity, confident, ifScored(duration), ifScored(whatItIs), ifScored(kind),
                     channels.named("columns"), onsets, eventLabel, verdict, ifScored(sentence), reasons, evidence,
                     field::time, endTime, sourceRow},
            .parts = {label.named("detector").meaning("The detector's name"),
                      position,
                      length,
                      value("value", {}, "The detector's own measure"),
                      {.key = "times_usual", .help = "That value over the one of an ordinary window"},
                      {.key = "score", .help = "Its part in the anomaly's score"},
                      rarity.meaning("The anomaly's rarity, were this its only evidence")},
            .beside = {ifScored(confidentCount),
                       ifScored(threshold),
                       {.key = "anomaly_windows",
                        .type = FieldType::Wholes,
                        .help = "The windows that were searched",
                        .unit = "rows"}},
            .text = {rank, score, confident, position, field::time, howLong, kindInWords, columns, sentence},
            .window = {label, position.captioned("Starts at"), score},
            .badge = confident.captioned("confident"),
            .subline = {howLong, kindInWords, columns},
            .report = {field::time, position, length.captioned("Rows"), score, sentence}};
}

Listing kindListing() {
    using namespace field;
    const Field kind = label.named("kind").captioned("Kind").meaning("Its name: K1 has the most anomalies");
    constexpr Field count{.key = "count",
                          .type = FieldType::Whole,
                          .caption = "Count",
                          .help = "How many of the listed anomalies it has"};
    constexpr Field typical{.key = "typical",
                            .type = FieldType::Text,
                            .caption = "Typical",
                            .help = "The one that the others are like, such as A3 for rank 3"};
    constexpr Field members{.key = "members", .type = FieldType::Texts, .help = "All of them, named likewise"};
    const Field start = position.meaning("Where the typical one starts");
    const Field rows = length.meaning("How long that one is");
    const auto ifTelling = [](std::vector<Field> fields) {
        std::ranges::transform(fields, fields.begin(), [](const Field& each) { return each.when(hasLikeAnomalies); });
        return fields;
    };
    return {.key = "kinds",
            .sheet = "Kinds",
            .isFurther = true,
            .csv = {kind, count, whatItIs, column, typical, start, rows, members},
            .json = {kind, count, whatItIs, column, typical, start, rows, members},
            .text = ifTelling({kind, count, whatItIs, ownColumn, typical, howLong}),
            .report = ifTelling({count, whatItIs, column, typical, howLong})};
}

} // namespace

Layout anomalyLayout() {
    return {{}, {anomalyListing(), kindListing()}};
}

} // namespace refrain::analyses

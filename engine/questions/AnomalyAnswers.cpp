// The questions about what is unusual.
#include "engine/anomalies/Anomalies.h"
#include "engine/anomalies/CommonScale.h"
#include "engine/forecast/ForecastExport.h"
#include "engine/questions/Answerers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace refrain {
namespace questions {
namespace {

std::vector<std::int64_t> normalMatchOf(const Discord& discord) {
    return discord.normalMatch == noNeighbour ? std::vector<std::int64_t>() : std::vector{discord.normalMatch};
}

void addDiscordEntries(Answer& answer, char prefix, std::span<const Discord> discords) {
    for (const Discord& discord : discords) {
        answer.entries.push_back({nextLabel(answer, prefix),
                                  EntryRole::Anomaly,
                                  discord.position,
                                  answer.question.window,
                                  discord.distance,
                                  {},
                                  normalMatchOf(discord)});
    }
}

std::string discordSummary(const Question& question) {
    switch (question.measure) {
    case DiscordMeasure::Plain:
        return "The windows furthest from any other, with level and size counted.";
    case DiscordMeasure::KthNeighbour:
        return fmt::format("The shapes with fewer than {} close matches that do not overlap.", question.neighbours);
    case DiscordMeasure::Past:
        return "The shapes least like anything before them.";
    case DiscordMeasure::Shape:
        break;
    }
    return "The shapes least like any other.";
}

void mentionMissingData(const Series& series, Answer& answer) {
    if (const std::size_t runs = missingRanges(series.values()).size(); runs > 0) {
        answer.summary += fmt::format(" Missing data is not ranked: {}.", counted(runs, "stretch", "stretches"));
    }
}

std::string accuracySummary(const Series& series, const Forecast& forecast, const TrainingResult& trained) {
    const RowRange tested = unseenRows(series, &trained);
    std::string text = fmt::format("Trained on rows {}:{}.", trained.trainingRows.begin, trained.trainingRows.end);
    const auto accuracy = measureAccuracy(series.values(), forecast, tested, trained.model.period);
    if (std::ranges::all_of(accuracy, [](const ForecastAccuracy& error) { return error.lastValue > 0; })) {
        const auto share = [&](int k) { return 100 * accuracy[k].model / accuracy[k].lastValue; };
        text += fmt::format(" On rows {}:{} its errors are {:.0f}%, {:.0f}% and {:.0f}% of repeating the last value.",
                            tested.begin, tested.end, share(0), share(1), share(2));
    }
    return text;
}

} // namespace

void answerDiscords(const Subject& subject, Answer& answer, const Task& task) {
    const Question& question = answer.question;
    const std::span<const double> values = subject.series.values();
    const DiscordOptions options{question.measure, question.neighbours, question.picking};
    std::vector<Discord> discords;
    if (const ProfileResult* known = usableProfile(subject, question.window);
        known != nullptr && question.measure == DiscordMeasure::Shape) {
        discords = pickDiscords(values, *known, question.picking, task.stop);
        addNormalMatches(discords, values, question.window, options, task);
    } else {
        discords = findDiscords(values, question.window, options, task);
    }
    addDiscordEntries(answer, 'A', discords);
    answer.valueName = "distance";
    answer.summary = discordSummary(question);
    mentionMissingData(subject.series, answer);
}

void answerAnomalies(const Subject& subject, Answer& answer, const Task& task) {
    const Question& question = answer.question;
    const std::optional<Forecast> forecast =
        subject.model != nullptr ? std::optional(computeForecast(subject.series, *subject.model, task.part(0, 0.05)))
                                 : std::nullopt;
    const AnomalyList list = findAnomalies(subject.series,
                                           {.top = question.picking.top,
                                            .window = question.window,
                                            .mask = question.picking.mask,
                                            .includeConstantWindows = question.picking.includeConstantWindows,
                                            .profile = usableProfile(subject, question.window),
                                            .forecast = forecast ? &*forecast : nullptr},
                                           task.part(0.05, 0.95));
    answer = answerOf(list, subject.series, question, task.part(0.95, 0.95));
}

void answerForecast(const Subject& subject, Answer& answer, const Task& task) {
    const Question& question = answer.question;
    checkWindow(question.window, subject.series.size());
    const auto addLoss = [&](const LossPoint& point) {
        answer.loss.push_back(point);
        if (subject.onPartial) {
            subject.onPartial(answer);
        }
    };
    const TrainingResult trained =
        trainForecaster(subject.series, {.normal = question.range, .device = task.device, .threads = task.threads},
                        {task.part(0, 0.9).onProgress, addLoss}, task.stop);
    Task rest = task.part(0.9, 1);
    answer.notices = trained.notices;
    if (!trained.complete) {
        rest.stop = {};
        answer.notices.emplace_back("Training was stopped, so this is the best model so far.");
    }
    Forecast forecast = computeForecast(subject.series, trained.model, rest);
    answer.notices.insert(answer.notices.end(), forecast.notices.begin(), forecast.notices.end());
    answer.summary = accuracySummary(subject.series, forecast, trained);
    answer.model = trained.learned ? modelToBytes(trained.model) : std::string();

    std::vector<double> ranked = forecast.surprise;
    for (const RowRange rows : question.picking.mask.ranges) {
        const RowRange masked = rows.within({0, std::ssize(ranked)});
        std::fill_n(ranked.begin() + std::min(masked.begin, std::ssize(ranked)), masked.size(), std::nan(""));
    }
    std::vector<Discord> surprises;
    for (const anomalies::Peak& peak : anomalies::findPeaks(ranked, question.window)) {
        if (std::ssize(surprises) < question.picking.top) {
            const std::int64_t start =
                std::clamp<std::int64_t>(peak.position - question.window / 2, 0, std::ssize(ranked) - question.window);
            surprises.push_back({start, noNeighbour, peak.value});
        }
    }
    addNormalMatches(surprises, subject.series.values(), question.window, {.picking = question.picking},
                     rest.part(1, 1));
    addDiscordEntries(answer, 'F', surprises);
    answer.valueName = "surprise";
    answer.curves.push_back({"Surprise", std::move(forecast.surprise)});
    for (int k = 0; k < horizonCount; ++k) {
        answer.curves.push_back(
            {fmt::format("{} ahead", forecast.horizons[k]), std::move(forecast.predicted[k]), true});
    }
}

} // namespace questions

Answer answerOf(const AnomalyList& list, const Series& series, const Question& question, const Task& task) {
    Answer answer{question};
    DiscordOptions normal;
    normal.picking.mask.ranges = question.picking.mask.ranges;
    for (const Anomaly& anomaly : list.anomalies) {
        normal.picking.mask.ranges.push_back({anomaly.position, anomaly.position + anomaly.length});
    }
    for (const Anomaly& anomaly : list.anomalies) {
        Discord discord{anomaly.position};
        addNormalMatches({&discord, 1}, series.values(), anomaly.length, normal, task);
        answer.entries.push_back({questions::nextLabel(answer, 'A'), EntryRole::Anomaly, anomaly.position,
                                  anomaly.length, anomaly.score, fmt::format("{}", fmt::join(anomaly.reasons, " ")),
                                  questions::normalMatchOf(discord)});
    }
    answer.valueName = "score";
    answer.notices = list.notices;
    answer.summary = "Shape, level, roughness and surprise on one scale.";
    questions::mentionMissingData(series, answer);
    return answer;
}

} // namespace refrain

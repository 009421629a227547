// What does not follow from its past.
#include "engine/analyses/forecast/ForecastAnalysis.h"

#include "engine/analyses/Parts.h"
#include "engine/core/Errors.h"
#include "engine/profile/search/Discords.h"
#include "engine/stats/Moving.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace refrain {
namespace {

template <typename Integer>
bool readsAs(std::string_view text, Integer& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
}

Horizons parseHorizons(std::string_view text) {
    Horizons horizons{};
    std::string_view rest = text;
    for (std::int32_t& horizon : horizons) {
        const std::string_view number = rest.substr(0, &horizon == &horizons.back() ? rest.size() : rest.find(','));
        if (!readsAs(number, horizon)) {
            throw InputError(fmt::format("Set the horizons to three numbers of rows, as in 1,6,24, not \"{}\".", text),
                             {"horizons"});
        }
        rest.remove_prefix(std::min(number.size() + 1, rest.size()));
    }
    return horizons;
}

} // namespace

TrainingOptions trainingOptionsIn(const Settings& settings, const Task& task) {
    TrainingOptions options{.normal = settings.find<RowRange>(setting::normal),
                            .validationShare = static_cast<double>(settings.get<std::int64_t>("validation")) / 100,
                            .device = task.device,
                            .threads = task.threads};
    if (const std::optional<std::string> horizons = settings.find<std::string>("horizons")) {
        options.horizons = parseHorizons(*horizons);
    }
    if (const std::optional<std::int64_t> steps = settings.find<std::int64_t>("steps")) {
        options.steps = static_cast<int>(*steps);
    }
    if (const std::optional<std::string> seed = settings.find<std::string>("seed");
        seed && !readsAs(*seed, options.seed)) {
        throw InputError(fmt::format("Set the seed to a whole number of at least 0, not \"{}\".", *seed), {"seed"});
    }
    return options;
}

namespace analyses {
namespace {

std::string accuracySummary(const Series& series, const Forecast& made, const TrainingResult& trained) {
    const RowRange tested = unseenRows(series, &trained);
    std::string text = fmt::format("Trained on rows {}:{}.", trained.trainingRows.begin, trained.trainingRows.end);
    const auto accuracy = measureAccuracy(series.values(), made, tested, trained.model.period);
    if (std::ranges::all_of(accuracy, [](const ForecastAccuracy& error) { return error.lastValue > 0; })) {
        const auto share = [&](int k) { return 100 * accuracy[k].model / accuracy[k].lastValue; };
        text += fmt::format(" On rows {}:{} its errors are {:.0f}%, {:.0f}% and {:.0f}% of repeating the last value.",
                            tested.begin, tested.end, share(0), share(1), share(2));
    }
    return text;
}

/// A stop in training still gives a result, with the best model so far, and so takes the stop out of `rest`.
void trainAndForecast(const Inputs& inputs, Result& result, const Task& task, Task& rest) {
    const auto addLoss = [&](const LossPoint& point) {
        result.tables["loss"].push_back({.cells = {{"step", std::int64_t{point.step}},
                                                   {"training", point.training},
                                                   {"validation", point.validation}}});
        if (inputs.onPartial) {
            inputs.onPartial(result);
        }
    };
    const TrainingResult trained = trainForecaster(inputs.series, trainingOptionsIn(inputs.settings, task),
                                                   {task.part(0, 0.9).onProgress, addLoss}, task.stop);
    result.notices = trained.notices;
    if (!trained.complete) {
        rest.stop = {};
        result.notices.emplace_back("Training was stopped, so this is the best model so far.");
    }
    Forecast made = computeForecast(inputs.series, trained.model, rest);
    result.notices.insert(result.notices.end(), made.notices.begin(), made.notices.end());
    result.summary = accuracySummary(inputs.series, made, trained);
    result.cells["model"] = trained.learned ? modelToBytes(trained.model) : std::string();
    result.curves.push_back({"Surprise", std::move(made.surprise)});
    for (int k = 0; k < horizonCount; ++k) {
        result.curves.push_back({fmt::format("{} ahead", made.horizons[k]), std::move(made.predicted[k]), true});
    }
}

/// Only the ranking differs between two such results.
bool hasSameTraining(const Inputs& inputs, const Result& earlier) {
    const auto training = [](Settings settings) {
        setPicking(settings, {});
        settings.set(setting::window, std::nullopt);
        return settings;
    };
    return !earlier.curves.empty() && std::ssize(earlier.curves[0].values) == inputs.series.size() &&
           training(inputs.settings) == training(earlier.recipe.settings);
}

void runForecast(const Inputs& inputs, Result& result, const Task& task) {
    const std::int64_t window = inputs.window();
    checkWindow(window, inputs.series.size());
    Task rest = task.part(0.9, 1);
    if (const Result* earlier = inputs.earlier.get(); earlier != nullptr && hasSameTraining(inputs, *earlier)) {
        result.summary = earlier->summary;
        result.curves = earlier->curves;
        result.notices = earlier->notices;
        result.tables = earlier->tables;
        result.cells = earlier->cells;
    } else {
        trainAndForecast(inputs, result, task, rest);
    }

    const FindingOptions picking = inputs.picking();
    std::vector<double> ranked = result.curves[0].values;
    for (const RowRange rows : picking.mask.ranges) {
        const RowRange masked = rows.within({0, std::ssize(ranked)});
        std::fill_n(ranked.begin() + std::min(masked.begin, std::ssize(ranked)), masked.size(), std::nan(""));
    }
    std::vector<Discord> surprises;
    for (const Peak& peak : findPeaks(ranked, window, picking.top)) {
        surprises.push_back({std::clamp<std::int64_t>(peak.position - window / 2, 0, std::ssize(ranked) - window),
                             noNeighbour, peak.value});
    }
    addNormalMatches(surprises, inputs.series.values(), window, {.picking = picking}, rest.part(1, 1));
    addDiscordFindings(result, "F", surprises);
}

ProgressPlot lossPicture(const Result& result) {
    ProgressPlot plot{"Loss", "by step · line: validation · dots: training"};
    for (const Finding& point : result.table("loss")) {
        const auto step = static_cast<double>(cellOr(point.cells, "step", std::int64_t{0}));
        const double training = cellOr(point.cells, "training", std::nan(""));
        const double validation = cellOr(point.cells, "validation", std::nan(""));
        plot.line.emplace_back(step, std::isnan(validation) ? training : validation);
        plot.dots.emplace_back(step, training);
    }
    return plot;
}

} // namespace

Analysis forecast() {
    constexpr ParameterScope scripts = ParameterScope::Scripts;
    return {.id = forecastId,
            .title = "Forecast",
            .purpose = "Train a forecaster; write its forecasts and its surprise",
            .parameters = {{.name = setting::normal,
                            .type = ParameterType::Rows,
                            .help = "Learn from these rows (default: all)",
                            .scope = ParameterScope::Series,
                            .spelling = "train"},
                           {.name = "horizons",
                            .type = ParameterType::Text,
                            .help = "Rows ahead, as in 1,6,24 (default: by the period)",
                            .scope = scripts},
                           {.name = "steps",
                            .help = "Training steps (default: by the length)",
                            .min = 0,
                            .max = maxTrainingSteps,
                            .scope = scripts},
                           {.name = "validation",
                            .help = "Percent held back",
                            .defaultValue = std::int64_t{15},
                            .min = 0,
                            .max = 50,
                            .scope = scripts},
                           {.name = "seed",
                            .type = ParameterType::Text,
                            .help = "A whole number, for the first weights and the batches (default: 1)",
                            .scope = scripts},
                           windowParameter(),
                           topParameter(3),
                           maskParameter()},
            .layout = entries({field::value(
                "surprise", "Surprise", "How far the values are from their forecasts, against the usual error", 1)}),
            .pictures = {.progress = lossPicture},
            .trains = true,
            .run = runForecast};
}

} // namespace analyses
} // namespace refrain

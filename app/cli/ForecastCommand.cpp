#include "app/cli/ForecastCommand.h"

#include "app/cli/Console.h"
#include "app/cli/PickingFlags.h"
#include "engine/core/Errors.h"
#include "engine/export/AtomicFile.h"
#include "engine/forecast/ForecastExport.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <fstream>

namespace refrain::cli {
namespace {

/// Far more than any model, so that a wrong file is not read to its end.
constexpr std::streamsize mostModelBytes = 1 << 22;

Horizons parseHorizons(std::string_view text) {
    Horizons horizons{};
    std::string_view rest = text;
    for (std::int32_t& horizon : horizons) {
        const std::size_t comma = &horizon == &horizons.back() ? rest.size() : rest.find(',');
        const std::string_view number = rest.substr(0, comma);
        const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), horizon);
        if (error != std::errc() || end != number.data() + number.size()) {
            throw InputError(fmt::format("--horizons needs three numbers of rows, as in 1,6,24, not \"{}\".", text));
        }
        rest.remove_prefix(std::min(number.size() + 1, rest.size()));
    }
    return horizons;
}

ForecastModel loadModel(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    std::string bytes(mostModelBytes, '\0');
    if (!file || file.read(bytes.data(), mostModelBytes).bad()) {
        throw InputError(fmt::format("The model \"{}\" cannot be read. Check its name and its permissions.", path));
    }
    bytes.resize(static_cast<std::size_t>(file.gcount()));
    return modelFromBytes(bytes);
}

TrainingResult trainWithProgress(const Series& series, const ForecastOptions& flags, const std::stop_token& stop) {
    TrainingOptions options{.validationShare = flags.validationPercent / 100.0,
                            .seed = flags.seed,
                            .device = deviceChoiceOf(flags.compute),
                            .threads = flags.compute.threads};
    if (!flags.trainRows.empty()) {
        options.normal = parseRange(series, flags.trainRows);
    }
    if (!flags.horizons.empty()) {
        options.horizons = parseHorizons(flags.horizons);
    }
    if (flags.steps >= 0) {
        options.steps = flags.steps;
    }
    ProgressLine progress("Training");
    TrainingResult result = trainForecaster(series, options, {.onProgress = progress.callback()}, stop);
    if (!result.complete) {
        throw Stopped();
    }
    return result;
}

void reportTraining(const TrainingResult& training) {
    for (const std::string& notice : training.notices) {
        printNotice(notice);
    }
    if (training.learned) {
        printNotice(fmt::format("Trained on rows {}:{} for {} steps, in {:.3f} s on {} ({}). Kept step {}.",
                                training.trainingRows.begin, training.trainingRows.end, training.curve.back().step,
                                training.seconds, training.device.id, training.device.name, training.bestStep));
    }
}

void reportAccuracy(const Series& series, const Forecast& forecast, kernels::Range rows, std::int64_t period) {
    const auto accuracy = measureAccuracy(series.values(), forecast, rows, period);
    for (int k = 0; k < horizonCount; ++k) {
        const ForecastAccuracy& error = accuracy[k];
        if (error.rows > 0) {
            printNotice(
                fmt::format("{} ahead, the mean error on rows {}:{} is {:.4g}; of the last value, {:.4g}{}.",
                            forecast.horizons[k], rows.begin, rows.end, error.model, error.lastValue,
                            period > 0 ? fmt::format("; of the last period, {:.4g}", error.seasonalNaive) : ""));
        }
    }
}

} // namespace

void runForecast(const ForecastOptions& options, const std::stop_token& stop) {
    const Output output(options.output, {options.input.file, options.model}, stop);
    if (!options.saveModel.empty()) {
        checkSecondTarget("--save-model", options.saveModel, {options.input.file, options.output.path});
    }
    ForecastModel model = options.model.empty() ? ForecastModel() : loadModel(options.model);
    const Series series = loadSeries(options.input, options.compute.threads, stop);

    TrainingResult trained;
    const TrainingResult* training = nullptr;
    if (options.model.empty()) {
        trained = trainWithProgress(series, options, stop);
        reportTraining(trained);
        model = trained.model;
        training = &trained;
    }
    if (!options.saveModel.empty()) {
        writeFileAtomically(options.saveModel, [&](std::ostream& out) { out << modelToBytes(model); });
    }

    const Forecast forecast = [&] {
        ProgressLine progress("Forecasting");
        return computeForecast(series, model, makeTask(options.compute, progress, stop));
    }();
    for (const std::string& notice : forecast.notices) {
        printNotice(notice);
    }
    reportAccuracy(series, forecast, unseenRows(series, training), model.period);
    const ExportFormat format = output.wantsJson() ? ExportFormat::Json : ExportFormat::Csv;
    output.write([&](std::ostream& out) { writeForecast(out, format, series, model, forecast, training, stop); });
}

} // namespace refrain::cli

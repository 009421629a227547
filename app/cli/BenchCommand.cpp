#include "app/cli/Commands.h"
#include "app/cli/Console.h"
#include "engine/profile/GpuStart.h"
#include "engine/series/samples/BenchSeries.h"
#include "engine/stats/Quantile.h"
#include "engine/study/JsonParts.h"

#include <fmt/format.h>

#include <chrono>
#include <ostream>

namespace refrain::cli {
namespace {

struct Measurement {
    std::string series;
    std::int64_t length = 0;
    double coldSeconds = 0; ///< The first run, which also starts the driver and loads the kernels.
    std::vector<double> warmSeconds;
    ProfileResult last;

    [[nodiscard]] double medianSeconds() const { return interpolatedMedian(warmSeconds); }

    [[nodiscard]] double pairsPerSecond() const {
        return static_cast<double>(length) * static_cast<double>(length) / 2 / medianSeconds();
    }
};

BenchKind kindNamed(std::string_view name) {
    if (name == "walk") {
        return BenchKind::Walk;
    }
    return name == "noise" ? BenchKind::Noise : BenchKind::Sine;
}

Measurement measure(const BenchOptions& options, std::string name, std::span<const double> values,
                    const std::stop_token& stop) {
    Measurement measurement;
    measurement.series = std::move(name);
    measurement.length = std::ssize(values);
    ProfileRequest request = makeRequest(options.compute, values, options.window);
    request.spec = makeSpec(options.profile);
    const auto timeRun = [&](const std::string& activity) {
        measurement.last = {}; // Freeing the previous profile is no part of this run.
        const auto start = std::chrono::steady_clock::now();
        measurement.last = computeWithProgress(request, activity, stop);
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    measurement.coldSeconds = timeRun("Warming up");
    for (int run = 0; run < options.repeats; ++run) {
        measurement.warmSeconds.push_back(timeRun(fmt::format("Run {} of {}", run + 1, options.repeats)));
    }
    return measurement;
}

Measurement loadAndMeasure(const BenchOptions& options, const std::stop_token& stop) {
    if (options.input.file.empty()) {
        return measure(options, options.kind, generateBenchSeries(kindNamed(options.kind), options.length), stop);
    }
    const Series series = loadSeries(options.input, options.compute.threads, stop);
    return measure(options, series.table().sourceName, series.values(), stop);
}

void writeJson(std::ostream& out, const Measurement& measurement) {
    JsonWriter json(out);
    json.beginObject();
    json.member("series", measurement.series);
    json.member("length", measurement.length);
    json.member("window", measurement.last.window);
    writeSpecMembers(json, measurement.last.spec);
    json.member("seconds", measurement.medianSeconds());
    json.member("pairs_per_second", measurement.pairsPerSecond());
    json.member("cold_seconds", measurement.coldSeconds);
    json.key("run_seconds").array(measurement.warmSeconds);
    writeRunMembers(json, measurement.last);
    json.end();
}

void writeText(std::ostream& out, const Measurement& measurement) {
    const auto line = [&](std::string_view label, const std::string& text) {
        out << fmt::format("{:<9}{}\n", label, printable(text));
    };
    const ProfileResult& result = measurement.last;
    const kernels::PathCounts& paths = result.paths;
    line("Series", fmt::format("{}, {} points, window {}", measurement.series, measurement.length, result.window));
    line("Profile", fmt::format("{}, {}, {}", nameOf(result.spec.kind), nameOf(result.spec.metric),
                                exactnessOf(result.plan.variant.precision())));
    line("Device", fmt::format("{} ({})", result.plan.device.id, result.plan.device.name));
    line("Variant", fmt::format("{}, block size {} ({})", result.plan.variant.id, result.plan.blockSize,
                                nameOf(result.plan.source)));
    line("Time", fmt::format("{:.4f} s (median of {}; the first run took {:.4f} s)", measurement.medianSeconds(),
                             measurement.warmSeconds.size(), measurement.coldSeconds));
    line("Speed", fmt::format("{:.3g} pairs a second", measurement.pairsPerSecond()));
    line("Paths", sharesText(result));
    line("Sieve", fmt::format("{} hits, {} direct sums, {} tiles redone, at worst {:.0f}% of the error bound used",
                              paths.screenHits, paths.directSums, paths.redoneTiles, 100 * paths.worstBoundUse));
}

} // namespace

void runBench(const BenchOptions& options, const std::stop_token& stop) {
    const Output output(options.output, stop);
    ignoreGpuStart(); // The warm runs are what counts.
    const Measurement measurement = loadAndMeasure(options, stop);
    printNotices(measurement.last);
    output.write(
        [&](std::ostream& out) { output.wantsJson() ? writeJson(out, measurement) : writeText(out, measurement); });
}

} // namespace refrain::cli

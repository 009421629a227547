#include "app/cli/Commands.h"
#include "app/cli/Console.h"
#include "app/cli/Flags.h"
#include "app/cli/TextTable.h"
#include "engine/core/Errors.h"
#include "engine/core/Words.h"
#include "engine/io/write/AtomicFile.h"
#include "engine/profile/Planner.h"
#include "engine/profile/TuningLookup.h"
#include "engine/tuning/SweepArchive.h"
#include "engine/tuning/Tuner.h"
#include "engine/tuning/cache/Ranking.h"
#include "engine/tuning/cache/TuningJson.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ostream>

namespace refrain::cli {
namespace {

using namespace tuning;
using kernels::Family;

template <typename Value, std::size_t Count>
std::vector<Value> valuesNamed(std::string_view flag, const std::vector<std::string>& names,
                               const std::array<Value, Count>& choices) {
    std::vector<std::string> known(Count);
    std::ranges::transform(choices, known.begin(), [](Value value) { return kernels::nameOf(value); });
    std::vector<Value> values;
    values.reserve(names.size());
    for (const std::string& name : names) {
        values.push_back(choices.at(std::ranges::find(known, parseChoice(flag, name, known)) - known.begin()));
    }
    return values;
}

TuneRequest requestFrom(const TuneOptions& options) {
    TuneRequest request;
    request.device = deviceChoiceOf(options.compute);
    request.threads = options.compute.threads;
    std::vector<std::string> precisions = options.precisions;
    std::ranges::replace(precisions, std::string("ultra"), std::string(nameOf(Precision::Double)));
    request.filter = {valuesNamed("--kind", options.kinds, kernels::allProfileKinds),
                      valuesNamed("--metric", options.metrics, std::array{Metric::Normalised, Metric::Plain}),
                      valuesNamed("--precision", precisions, std::array{Precision::Double, Precision::Single}),
                      options.windows};
    request.families =
        valuesNamed("--family", options.families,
                    std::array{Family::Sieve, Family::SlidingWindow, Family::Shuffle, Family::Diagonal, Family::Index});
    request.budgetSeconds = options.budgetSeconds;
    request.exhaustive = options.exhaustive;
    request.length = options.length;
    request.store = !options.noStore;
    return request;
}

std::string timeText(double seconds) {
    return fmt::format("{:.2f} ms", 1000 * seconds);
}

void writeWinners(std::ostream& out, const Sweep& sweep) {
    std::vector<TextRow> rows{{"Target", "Points", "Winner", "Time", "Spread", "Gain", "Default", "Tried"}};
    for (const TargetResult& result : sweep.targets) {
        if (const auto winner = result.winner ? trialTimeOf(result, *result.winner) : std::nullopt) {
            const auto gain = gainOf(result);
            rows.push_back(
                {describe(result.target), std::to_string(result.length), printable(describe(*result.winner)),
                 timeText(winner->seconds),
                 fmt::format("{:.1f}%", 100 * (winner->slowestSeconds - winner->fastestSeconds) / winner->seconds),
                 gain ? fmt::format("{:.2f}x", *gain) : "-", printable(describe(result.byDefault)),
                 fmt::format("{}/{}", rankedTrials(result).size(), result.trials.size())});
        }
    }
    out << printable(fmt::format("{} ({}): {} of {} tuned in {:.1f} s\n", sweep.device.name, sweep.device.architecture,
                                 rows.size() - 1, counted(sweep.targets.size(), "target"), sweep.seconds));
    if (rows.size() > 1) {
        writeTextTable(out << '\n', rows);
    }
}

void writeText(std::ostream& out, const Sweep& sweep) {
    writeWinners(out, sweep);
    std::optional<Precision> shown;
    for (const AllRounder& best : allRoundersOf(sweep)) {
        if (shown != best.precision) {
            out << (shown ? "" : "\n")
                << printable(fmt::format("Best all-round in {} precision: {}, which takes {:.2f}x the fastest time "
                                         "(geometric mean of {}) and {:.2f}x at worst.\n",
                                         nameOf(best.precision), best.variant, best.meanSlowdown,
                                         counted(best.targets, "target"), best.worstSlowdown));
            shown = best.precision;
        }
    }
    for (const TargetResult& result : sweep.targets) {
        for (const Trial& trial : result.trials) {
            if (!trial.failure.empty()) {
                out << printable(fmt::format("Rejected {} for {}: {}\n", describe(trial.configuration),
                                             describe(result.target), trial.failure));
            }
        }
    }
}

void writeComparison(std::ostream& out, const Sweep& judged, const Sweep& judge) {
    std::vector<TextRow> rows{{"Target", "Its winner", "Time here", "Fastest here", "Time", "Behind by"}};
    double worst = 0;
    for (const Comparison& entry : compareSweeps(judged, judge)) {
        const double behind = entry.winnerSeconds.value_or(0) / entry.fastestSeconds - 1;
        worst = std::max(worst, behind);
        rows.push_back({describe(entry.target), printable(describe(entry.winner)),
                        entry.winnerSeconds ? timeText(*entry.winnerSeconds) : "not run",
                        printable(describe(entry.fastest)), timeText(entry.fastestSeconds),
                        entry.winnerSeconds ? fmt::format("{:.1f}%", 100 * behind) : "-"});
    }
    if (rows.size() == 1) {
        out << "\nThe two sweeps have no finished target in common.\n";
        return;
    }
    writeTextTable(out << "\nThe other sweep's winners, by this sweep's timings:\n\n", rows);
    out << fmt::format("\nOf those run here, the worst is {:.1f}% behind.\n", 100 * worst);
}

/// A sweep that goes to a file is still summed up on the terminal.
void writeReport(const TuneOptions& options, const Output& output, const Sweep& sweep,
                 const std::optional<Sweep>& other) {
    const auto text = [&](std::ostream& out) {
        writeText(out, sweep);
        if (other) {
            writeComparison(out, *other, sweep);
        }
    };
    const bool toFile = output.isFile();
    const bool asJson = output.wantsJson() || (toFile && options.output.format != "text");
    output.write([&](std::ostream& out) { asJson ? writeSweep(out, sweep) : text(out); });
    if (toFile && asJson && !options.output.path.starts_with("/dev/")) {
        writeStandardOutput(text);
    }
}

void sweepOrShow(const TuneOptions& options, TuneRequest request, const std::stop_token& stop) {
    // No stop token: what an interrupted sweep finished is still written.
    const Output output(options.output, {});
    const std::optional<Sweep> other =
        options.compare.empty() ? std::nullopt : std::optional(loadSweep(options.compare));
    if (options.show) {
        writeReport(options, output, loadSweep(*options.show), other);
        return;
    }
    std::optional<Series> series;
    if (!options.input.file.empty()) {
        if (options.windows.empty()) {
            throw InputError("Tuning for a series needs a window. Give one with --window.");
        }
        series = loadSeries(options.input, options.compute.threads, stop);
        request.series = series->values();
        request.seriesName = series->table().sourceName;
    }
    request.sizesOf = other ? &*other : nullptr;
    const TuneResult result = [&] {
        ProgressLine line("Tuning");
        const ProgressCallback show = line.callback();
        const auto observer = [&](const Sweep&, const SweepStatus& status) { show(status.progress); };
        return tune(request, show ? SweepObserver(observer) : SweepObserver(), stop);
    }();
    writeReport(options, output, result.sweep, other);
    printNotices(result.notices);
    if (result.stored > 0) {
        printNotice(fmt::format("Stored {} in {}.", counted(result.stored, "winner"), TuningCache().path().string()));
    }
    if (result.sweep.stopped) {
        throw Stopped();
    }
    if (std::ranges::none_of(result.sweep.targets, [](const TargetResult& done) { return done.winner.has_value(); })) {
        throw std::runtime_error("No trial passed its check, so nothing was tuned. The report gives the reasons.");
    }
}

/// The bands, and then the single windows that were tuned for a series.
std::vector<Target> targetsSelected(const kernels::Device& device, const TargetFilter& filter) {
    std::vector<Target> targets = targetsOf(device);
    const auto cached = TuningCache().read();
    for (const Tuning& entry : cached->entries) {
        if (entry.device == keyOf(device) && std::ranges::count(targets, entry.target) == 0 &&
            isRunnable(device, entry.target, entry.configuration)) {
            targets.push_back(entry.target);
        }
    }
    std::erase_if(targets, [&](const Target& target) { return !filter.accepts(target); });
    return targets;
}

void listChoices(const Output& output, const kernels::Device& device, const TargetFilter& filter) {
    const TuningCache cache;
    const std::string problem = cache.problem();
    printNotice(problem.empty() ? fmt::format("{}, with the cache {}", device.name, cache.path().string()) : problem);
    output.write([&](std::ostream& out) {
        std::vector<TextRow> rows{{"Target", "Variant", "Block size", "Chosen by"}};
        std::optional<JsonWriter> json;
        if (output.wantsJson()) {
            json.emplace(out).beginArray();
        }
        for (const Target& target : targetsSelected(device, filter)) {
            // A narrower entry must not speak for the band around it.
            TuningList own = *cache.read();
            std::erase_if(own.entries, [&](const Tuning& entry) { return entry.target != target; });
            const ProfilePlan plan = lookUp(device, target, own);
            rows.push_back(
                {describe(target), plan.variant.id, std::to_string(plan.blockSize), std::string(nameOf(plan.source))});
            if (json) {
                json->beginObject(JsonWriter::Layout::OneLine);
                writeMembers(*json, target);
                writeMembers(*json, Configuration{plan.variant.id, plan.blockSize});
                json->member("chosen_by", nameOf(plan.source));
                json->end();
            }
        }
        json ? json->end() : writeTextTable(out, rows);
    });
}

void pinChoice(const std::string& text, const kernels::Device& device, const TargetFilter& filter) {
    const std::string id = text.substr(0, text.find(':'));
    const kernels::Variant* variant = kernels::findVariant(id);
    if (variant == nullptr) {
        throw InputError(fmt::format("There is no variant \"{}\". `refrain-cli variants` lists them.", id));
    }
    const std::vector<int> sizes =
        canRun(device, *variant) ? kernels::blockSizesOn(device, *variant) : variant->blockSizes;
    const auto blockSize =
        std::ranges::find_if(sizes, [&](int size) { return text == id || text == describe(Configuration{id, size}); });
    if (blockSize == sizes.end()) {
        throw InputError(fmt::format("The variant {} has no block size \"{}\". Choose one of: {}.", id,
                                     text.substr(id.size() + 1), fmt::join(sizes, ", ")));
    }
    int pinned = 0;
    for (const Target& target : targetsSelected(device, filter)) {
        if (canServe(device, *variant, target)) {
            TuningCache().pin(keyOf(device), target, {id, *blockSize});
            ++pinned;
        }
    }
    if (pinned == 0) {
        throw InputError(fmt::format("The variant {} computes none of the targets selected on the {}. Check --device "
                                     "and the filters.",
                                     id, device.name));
    }
    printNotice(fmt::format("Pinned {}:{} for {}.", id, *blockSize, counted(pinned, "target")));
}

} // namespace

void runTune(const TuneOptions& options, const std::stop_token& stop) {
    const TuneRequest request = requestFrom(options);
    if (options.list) {
        listChoices(Output(options.output, stop), deviceFor(request.device), request.filter);
    } else if (options.pin) {
        pinChoice(*options.pin, deviceFor(request.device), request.filter);
    } else if (options.reset) {
        const int forgotten = TuningCache().reset(keyOf(deviceFor(request.device)),
                                                  [&](const Target& target) { return request.filter.accepts(target); });
        printNotice(fmt::format("Forgot {}.", counted(forgotten, "tuning")));
    } else if (!options.hint.empty()) {
        TuningCache().setHint(options.hint == "on");
    } else {
        sweepOrShow(options, request, stop);
    }
}

} // namespace refrain::cli

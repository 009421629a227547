#include "engine/tuning/cache/TuningJson.h"

#include "engine/core/Errors.h"
#include "engine/tuning/cache/Ranking.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>
#include <sstream>

namespace refrain::tuning {
namespace {

using kernels::DeviceKind;
using kernels::Family;
using kernels::Metric;
using kernels::Precision;
using Json = nlohmann::json;
using Layout = JsonWriter::Layout;

constexpr std::string_view tuningsFormat = "refrain-tunings";
constexpr std::string_view sweepFormat = "refrain-sweep";
constexpr int tuningsVersion = 1;
constexpr int sweepVersion = 1;

constexpr std::array<std::string_view, 3> rateKindNames{"tensor-core", "arithmetic", "memory"};

// Reading. Whatever is malformed throws, from here or from the JSON library.

void require(bool holds, const char* key) {
    if (!holds) {
        throw std::invalid_argument(fmt::format("\"{}\" has a value that cannot be used", key));
    }
}

/// Discarded unless it is an object of that format, with a version.
Json parseDocument(std::string_view text, std::string_view format) {
    // The library recurses when it copies or prints, so depth is bounded here.
    const auto isShallow = [](int depth, Json::parse_event_t, Json&) { return depth < 16; };
    Json document = Json::parse(text, isShallow, false);
    if (!document.is_object() || document["format"] != format || !document["version"].is_number_unsigned()) {
        document = Json(Json::value_t::discarded);
    }
    return document;
}

std::string textIn(const Json& object, const char* key) {
    return object.at(key).get<std::string>();
}

const Json& arrayIn(const Json& object, const char* key) {
    require(object.at(key).is_array(), key);
    return object.at(key);
}

std::int64_t countIn(const Json& object, const char* key, std::uint64_t most = std::uint64_t{1} << 40) {
    const Json& value = object.at(key);
    require(value.is_number_unsigned() && value.get<std::uint64_t>() <= most, key);
    return value.get<std::int64_t>();
}

double amountIn(const Json& object, const char* key) {
    const auto amount = object.at(key).get<double>();
    require(amount >= 0 && amount < 1e30, key);
    return amount;
}

bool has(const Json& object, const char* key) {
    return object.contains(key) && !object.at(key).is_null();
}

template <typename Values>
auto choiceIn(const Json& object, const char* key, const Values& values) {
    const std::string name = textIn(object, key);
    const auto found = std::ranges::find_if(values, [&](auto value) { return kernels::nameOf(value) == name; });
    require(found != values.end(), key);
    return *found;
}

DeviceKey readDevice(const Json& object) {
    return {textIn(object, "device"), textIn(object, "architecture"), textIn(object, "kernel_version")};
}

Target readTarget(const Json& object) {
    const Target target{choiceIn(object, "kind", kernels::allProfileKinds),
                        choiceIn(object, "metric", std::array{Metric::Normalised, Metric::Plain}),
                        choiceIn(object, "precision", std::array{Precision::Double, Precision::Single}),
                        {countIn(object, "first_window"),
                         has(object, "last_window") ? countIn(object, "last_window") : WindowBand::unbounded},
                        countIn(object, "window"),
                        has(object, "index") && object.at("index").get<bool>()};
    require(target.windows.contains(target.window), "window");
    return target;
}

Configuration readConfiguration(const Json& object) {
    return {textIn(object, "variant"), static_cast<int>(countIn(object, "block_size", 1 << 30))};
}

Tuning readTuning(const Json& object) {
    return {readDevice(object),
            readTarget(object),
            readConfiguration(object),
            has(object, "pinned") && object.at("pinned").get<bool>(),
            has(object, "gain") ? std::optional(amountIn(object, "gain")) : std::nullopt,
            has(object, "tuned_at") ? textIn(object, "tuned_at") : ""};
}

Trial readTrial(const Json& object) {
    constexpr std::array families{Family::Sieve, Family::SlidingWindow, Family::Diagonal, Family::Shuffle,
                                  Family::Index};
    Trial trial{readConfiguration(object), choiceIn(object, "family", families)};
    trial.failure = has(object, "failure") ? textIn(object, "failure") : "";
    if (has(object, "timings")) {
        trial.triedAtSeconds = amountIn(object, "tried_at_seconds");
        for (const Json& entry : arrayIn(object, "timings")) {
            Timing timing{countIn(entry, "length"), arrayIn(entry, "seconds").get<std::vector<double>>()};
            require(timing.length > 0, "length");
            require(!timing.seconds.empty() &&
                        std::ranges::all_of(timing.seconds,
                                            [](double seconds) { return seconds > 1e-12 && seconds < 1e9; }),
                    "seconds");
            trial.timings.push_back(std::move(timing));
        }
    }
    return trial;
}

TargetResult readResult(const Json& object) {
    TargetResult result{readTarget(object), readConfiguration(object.at("default"))};
    result.length = countIn(object, "length");
    result.seconds = amountIn(object, "seconds");
    for (const Json& trial : arrayIn(object, "trials")) {
        result.trials.push_back(readTrial(trial));
    }
    if (has(object, "winner")) {
        result.winner = readConfiguration(object.at("winner"));
        require(trialTimeOf(result, *result.winner).has_value(), "winner");
    }
    if (has(object, "ceiling")) {
        const Json& ceiling = object.at("ceiling");
        result.ceiling = {amountIn(ceiling, "pairs_per_second"), amountIn(ceiling, "multiply_adds_per_pair"),
                          textIn(ceiling, "rate")};
        require(result.ceiling->pairsPerSecond > 0, "pairs_per_second");
    }
    return result;
}

kernels::HardwareRate readRate(const Json& object) {
    const auto kind = std::ranges::find(rateKindNames, textIn(object, "kind"));
    require(kind != rateKindNames.end(), "kind");
    return {textIn(object, "id"), textIn(object, "name"), static_cast<kernels::RateKind>(kind - rateKindNames.begin()),
            amountIn(object, "per_second")};
}

Sweep readSweep(const Json& object) {
    Sweep sweep;
    sweep.device = readDevice(object);
    sweep.deviceKind = choiceIn(object, "device_kind", std::array{DeviceKind::Cpu, DeviceKind::Gpu});
    sweep.startedAt = textIn(object, "started_at");
    sweep.series = has(object, "series") ? textIn(object, "series") : "";
    sweep.exhaustive = object.at("exhaustive").get<bool>();
    sweep.stopped = object.at("stopped").get<bool>();
    sweep.budgetSeconds = amountIn(object, "budget_seconds");
    sweep.seconds = amountIn(object, "seconds");
    for (const Json& result : arrayIn(object, "targets")) {
        sweep.targets.push_back(readResult(result));
    }
    for (const Json& rate : arrayIn(object, "hardware")) {
        sweep.hardware.push_back(readRate(rate));
    }
    return sweep;
}

// Writing.

std::string lineOf(const Tuning& tuning) {
    std::ostringstream out;
    JsonWriter json(out);
    json.beginObject(Layout::OneLine);
    writeMembers(json, tuning.device);
    writeMembers(json, tuning.target);
    writeMembers(json, tuning.configuration);
    json.member("pinned", tuning.pinned);
    if (tuning.gain) {
        json.member("gain", std::round(*tuning.gain * 1000) / 1000);
    }
    json.member("tuned_at", tuning.tunedAt);
    json.end();
    const std::string line = out.str();
    return line.substr(0, line.rfind('}') + 1);
}

void writeTrial(JsonWriter& json, const Trial& trial) {
    json.beginObject(Layout::OneLine);
    writeMembers(json, trial.configuration);
    json.member("family", nameOf(trial.family));
    if (!trial.failure.empty()) {
        json.member("failure", trial.failure);
    }
    if (!trial.timings.empty()) {
        json.member("tried_at_seconds", trial.triedAtSeconds);
        json.key("timings").beginArray(Layout::OneLine);
        for (const Timing& timing : trial.timings) {
            json.beginObject(Layout::OneLine);
            json.member("length", timing.length);
            json.key("seconds").array(timing.seconds);
            json.end();
        }
        json.end();
    }
    json.end();
}

void writeResult(JsonWriter& json, const TargetResult& result) {
    const auto writeChoice = [&](std::string_view key, const Configuration& configuration) {
        json.key(key).beginObject(Layout::OneLine);
        writeMembers(json, configuration);
        if (const auto timed = trialTimeOf(result, configuration)) {
            json.member("seconds", timed->seconds);
        }
        json.end();
    };
    json.beginObject();
    writeMembers(json, result.target);
    json.member("length", result.length);
    json.member("seconds", result.seconds);
    writeChoice("default", result.byDefault);
    if (result.winner) {
        writeChoice("winner", *result.winner);
    }
    if (const auto gain = gainOf(result)) {
        json.member("gain", *gain);
    }
    if (result.ceiling) {
        json.key("ceiling").beginObject(Layout::OneLine);
        json.member("pairs_per_second", result.ceiling->pairsPerSecond);
        json.member("multiply_adds_per_pair", result.ceiling->multiplyAddsPerPair);
        json.member("rate", result.ceiling->rateId);
        json.end();
    }
    json.key("trials").beginArray();
    for (const Trial& trial : result.trials) {
        writeTrial(json, trial);
    }
    json.end();
    json.end();
}

} // namespace

void writeMembers(JsonWriter& json, const DeviceKey& device) {
    json.member("device", device.name);
    json.member("architecture", device.architecture);
    json.member("kernel_version", device.kernelVersion);
}

void writeMembers(JsonWriter& json, const Target& target) {
    json.member("kind", nameOf(target.kind));
    json.member("metric", nameOf(target.metric));
    json.member("precision", nameOf(target.precision));
    json.member("first_window", target.windows.first);
    if (target.windows.last != WindowBand::unbounded) {
        json.member("last_window", target.windows.last);
    }
    json.member("window", target.window);
    if (target.index) {
        json.member("index", true);
    }
}

void writeMembers(JsonWriter& json, const Configuration& configuration) {
    json.member("variant", configuration.variant);
    json.member("block_size", configuration.blockSize);
}

TuningList parseTunings(std::string_view text) {
    TuningList list;
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
        return list;
    }
    Json document = parseDocument(text, tuningsFormat);
    if (!document.is_discarded() && document["version"] > tuningsVersion) {
        list.state = TuningList::State::Newer;
    } else if (document.is_discarded() || !document["entries"].is_array()) {
        list.state = TuningList::State::Corrupt;
    } else {
        list.hint = document["hint"] != Json(false);
        for (const Json& entry : document["entries"]) {
            try {
                list.entries.push_back(readTuning(entry));
            } catch (const std::exception&) {
                list.unreadEntries.push_back(entry.dump());
            }
        }
    }
    return list;
}

void writeTunings(std::ostream& out, const TuningList& list) {
    std::vector<std::string> lines = list.unreadEntries;
    for (const Tuning& tuning : list.entries) {
        lines.push_back(lineOf(tuning));
    }
    out << fmt::format("{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"hint\": {},\n  \"entries\": [",
                       tuningsFormat, tuningsVersion, list.hint);
    for (const std::string& line : lines) {
        out << "\n    " << line << (&line == &lines.back() ? "\n  " : ",");
    }
    out << "]\n}\n";
}

Sweep parseSweep(std::string_view text, std::string_view name) {
    const Json document = parseDocument(text, sweepFormat);
    if (document.is_discarded()) {
        throw InputError(
            fmt::format("\"{}\" is not a saved sweep. Choose a file that a tuning run has written.", name));
    }
    if (document.at("version") > sweepVersion) {
        throw InputError(fmt::format("The sweep \"{}\" comes from a newer Refrain. Open it with that version.", name));
    }
    try {
        return readSweep(document);
    } catch (const std::exception& error) {
        throw InputError(fmt::format("The sweep \"{}\" is damaged: {}. Run the sweep again.", name, error.what()));
    }
}

void writeSweep(std::ostream& out, const Sweep& sweep) {
    JsonWriter json(out);
    json.beginObject();
    json.member("format", sweepFormat);
    json.member("version", sweepVersion);
    writeMembers(json, sweep.device);
    json.member("device_kind", nameOf(sweep.deviceKind));
    json.member("started_at", sweep.startedAt);
    if (!sweep.series.empty()) {
        json.member("series", sweep.series);
    }
    json.member("exhaustive", sweep.exhaustive);
    json.member("stopped", sweep.stopped);
    json.member("budget_seconds", sweep.budgetSeconds);
    json.member("seconds", sweep.seconds);
    json.key("hardware").beginArray();
    for (const kernels::HardwareRate& rate : sweep.hardware) {
        json.beginObject(Layout::OneLine);
        json.member("id", rate.id);
        json.member("name", rate.name);
        json.member("kind", rateKindNames.at(static_cast<std::size_t>(rate.kind)));
        json.member("per_second", rate.perSecond);
        json.end();
    }
    json.end();
    json.key("targets").beginArray();
    for (const TargetResult& result : sweep.targets) {
        writeResult(json, result);
    }
    json.end();
    json.end();
}

} // namespace refrain::tuning

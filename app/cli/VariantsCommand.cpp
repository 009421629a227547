#include "app/cli/Commands.h"
#include "app/cli/TextTable.h"
#include "engine/io/write/JsonWriter.h"
#include "kernels/api/Device.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace refrain::cli {
namespace {

using kernels::Variant;

/// The first device that can run it, or null.
const kernels::Device* deviceOf(const Variant& variant) {
    const std::vector<kernels::Device>& devices = kernels::availableDevices().devices;
    const auto found =
        std::ranges::find_if(devices, [&](const kernels::Device& device) { return canRun(device, variant); });
    return found != devices.end() ? &*found : nullptr;
}

bool isAvailable(const Variant& variant) {
    return deviceOf(variant) != nullptr;
}

std::vector<int> blockSizesHere(const Variant& variant) {
    return isAvailable(variant) ? kernels::blockSizesOn(*deviceOf(variant), variant) : variant.blockSizes;
}

struct Knob {
    std::string_view key;
    int value;
};

std::vector<Knob> knobsOf(const Variant& variant) {
    std::vector<Knob> knobs{{"stride", variant.stride},
                            {"row_slots", variant.rowSlots},
                            {"run_length", variant.runLength},
                            {"per_lane", variant.perLane},
                            {"unrolled_rows", variant.unrolledRows},
                            {"tile_height", variant.tileHeight},
                            {"leaf_size", variant.leafSize},
                            {"group_size", variant.groupSize},
                            {"group_warps", variant.groupWarps > 1 ? variant.groupWarps : 0}};
    std::erase_if(knobs, [](const Knob& knob) { return knob.value == 0; });
    return knobs;
}

/// Empty without tensor cores.
std::string_view operandsOf(const Variant& variant) {
    if (variant.operands == kernels::OperandFormat::Float) {
        return {};
    }
    return variant.operands == kernels::OperandFormat::Half ? "half" : "split-half";
}

std::vector<std::string_view> kindsOf(const Variant& variant, kernels::Metric metric) {
    std::vector<std::string_view> names;
    for (const kernels::ProfileKind kind : kernels::allProfileKinds) {
        if (variant.supports(kind, metric)) {
            names.push_back(nameOf(kind));
        }
    }
    return names;
}

std::string knobsText(const Variant& variant) {
    std::vector<std::string> settings;
    for (const Knob& knob : knobsOf(variant)) {
        settings.push_back(fmt::format("{}={}", knob.key, knob.value));
    }
    if (const std::string_view operands = operandsOf(variant); !operands.empty()) {
        settings.push_back(fmt::format("operands={}", operands));
    }
    return fmt::format("{}", fmt::join(settings, " "));
}

std::string kindsText(const Variant& variant) {
    const std::vector<std::string_view> kinds = kindsOf(variant, kernels::Metric::Normalised);
    return (kinds.size() == kernels::allProfileKinds.size() ? "all" : fmt::format("{}", fmt::join(kinds, ","))) +
           (kindsOf(variant, kernels::Metric::Plain).empty() ? "" : "; also plain");
}

void writeJson(std::ostream& out) {
    JsonWriter json(out);
    json.beginArray();
    for (const Variant& variant : kernels::variantTable()) {
        json.beginObject(JsonWriter::Layout::OneLine);
        json.member("id", variant.id);
        json.member("family", nameOf(variant.family));
        json.member("device", nameOf(variant.device));
        json.member("exact", variant.exact);
        json.member("available", isAvailable(variant));
        json.member("precision", nameOf(variant.precision()));
        for (const Knob& knob : knobsOf(variant)) {
            json.member(knob.key, knob.value);
        }
        if (const std::string_view operands = operandsOf(variant); !operands.empty()) {
            json.member("operands", operands);
        }
        if (!variant.instructionSet.empty()) {
            json.member("instruction_set", variant.instructionSet);
        }
        json.key("block_sizes").array(blockSizesHere(variant));
        json.key("kinds").array(kindsOf(variant, kernels::Metric::Normalised));
        json.key("plain_kinds").array(kindsOf(variant, kernels::Metric::Plain));
        json.end();
    }
    json.end();
}

void writeText(std::ostream& out) {
    std::vector<TextRow> rows{{"Id", "Family", "Device", "Result", "Runs here", "Block sizes", "Knobs", "Kinds"}};
    for (const Variant& variant : kernels::variantTable()) {
        rows.push_back({variant.id, std::string(nameOf(variant.family)), std::string(nameOf(variant.device)),
                        std::string(exactnessOf(variant.precision())), isAvailable(variant) ? "yes" : "no",
                        fmt::format("{}", fmt::join(blockSizesHere(variant), ",")), knobsText(variant),
                        kindsText(variant)});
    }
    writeTextTable(out, rows);
}

} // namespace

void runVariants(const VariantsOptions& options, const std::stop_token& stop) {
    const Output output(options.output, stop);
    output.write([&](std::ostream& out) { output.wantsJson() ? writeJson(out) : writeText(out); });
}

} // namespace refrain::cli

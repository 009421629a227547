#include "app/cli/VariantsCommand.h"

#include "app/cli/TextTable.h"
#include "engine/export/JsonWriter.h"
#include "kernels/api/Device.h"

#include <algorithm>

namespace refrain::cli {
namespace {

using kernels::Variant;

bool isAvailable(const Variant& variant) {
    return std::ranges::any_of(kernels::availableDevices().devices,
                               [&](const kernels::Device& device) { return canRun(device, variant); });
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
        if (variant.stride > 0) {
            json.member("stride", variant.stride);
        }
        if (!variant.instructionSet.empty()) {
            json.member("instruction_set", variant.instructionSet);
        }
        json.end();
    }
    json.end();
}

void writeText(std::ostream& out) {
    std::vector<TextRow> rows{{"Id", "Family", "Device", "Result", "Runs here"}};
    for (const Variant& variant : kernels::variantTable()) {
        rows.push_back({variant.id, std::string(nameOf(variant.family)), std::string(nameOf(variant.device)),
                        variant.exact ? "exact" : "approximate", isAvailable(variant) ? "yes" : "no"});
    }
    writeTextTable(out, rows);
}

} // namespace

void runVariants(const VariantsOptions& options, const std::stop_token& stop) {
    const Output output(options.output, {}, stop);
    output.write(output.wantsJson() ? writeJson : writeText);
}

} // namespace refrain::cli

#include "app/cli/DevicesCommand.h"

#include "app/cli/Console.h"
#include "app/cli/TextTable.h"
#include "engine/export/JsonWriter.h"
#include "kernels/api/Device.h"

#include <fmt/core.h>

namespace refrain::cli {
namespace {

using kernels::Device;

void writeJson(std::ostream& out, const std::vector<Device>& devices) {
    JsonWriter json(out);
    json.beginArray();
    for (const Device& device : devices) {
        json.beginObject();
        json.member("id", device.id);
        json.member("kind", nameOf(device.kind));
        json.member("name", device.name);
        json.member("cores", device.cores);
        if (device.memoryBytes > 0) {
            json.member("memory_bytes", device.memoryBytes);
        }
        if (device.kind == kernels::DeviceKind::Gpu) {
            json.member("compute_capability", device.computeCapability);
        }
        json.end();
    }
    json.end();
}

void writeText(std::ostream& out, const std::vector<Device>& devices) {
    std::vector<TextRow> rows{{"Id", "Name", "Cores", "Memory", "Architecture"}};
    for (const Device& device : devices) {
        const double gibibytes = static_cast<double>(device.memoryBytes) / (1 << 30);
        rows.push_back({device.id, device.name, std::to_string(device.cores),
                        device.memoryBytes > 0 ? fmt::format("{:.1f} GiB", gibibytes) : "",
                        device.computeCapability > 0 ? fmt::format("sm_{}", device.computeCapability) : ""});
    }
    writeTextTable(out, rows);
}

} // namespace

void runDevices(const DevicesOptions& options, const std::stop_token& stop) {
    const Output output(options.output, {}, stop);
    const kernels::DeviceList& list = kernels::availableDevices();
    if (!list.whyNoGpu.empty()) {
        printNotice(list.whyNoGpu);
    }
    output.write(
        [&](std::ostream& out) { output.wantsJson() ? writeJson(out, list.devices) : writeText(out, list.devices); });
}

} // namespace refrain::cli

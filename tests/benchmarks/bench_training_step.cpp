// Times a training step of the forecaster on every device and instruction set. Prints one JSON object a line.
#include "tests/kernels/forecast/NetworkCase.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace {

using namespace refrain;

constexpr int stepsPerCall = 20;
constexpr int timedCalls = 7;

/// From the batches in host memory to their losses in host memory, as the engine calls it.
void timeTrainingStep(const test::NetworkCase& given, const kernels::Device& device, std::string_view instructionSet) {
    const auto network = given.open(device, {0, instructionSet});
    const auto steps = given.steps(stepsPerCall, 1);
    network->train(steps);
    std::vector<double> seconds;
    for (int call = 0; call < timedCalls; ++call) {
        const auto began = std::chrono::steady_clock::now();
        network->train(steps);
        seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    }
    std::ranges::sort(seconds);
    fmt::print("{{\"device\": \"{}\", \"name\": \"{}\", \"instruction_set\": \"{}\", \"seconds_per_step\": {:.3e}}}\n",
               device.id, device.name, instructionSet, seconds[timedCalls / 2] / stepsPerCall);
}

} // namespace

int main() {
    const test::NetworkCase given(40'000);
    for (const kernels::Device& device : kernels::availableDevices().devices) {
        if (device.kind == kernels::DeviceKind::Gpu) {
            timeTrainingStep(given, device, {});
        }
    }
    for (const std::string_view instructionSet : kernels::forecast::instructionSets()) {
        timeTrainingStep(given, kernels::cpuDevice(), instructionSet);
    }
}

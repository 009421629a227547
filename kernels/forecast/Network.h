// A closed-form continuous-time network and one series, open on one device.
//
//     const auto network = openNetwork(wiring, parameters, signal, device);
//     const std::vector<float> losses = network->train(steps);
//     const std::vector<float> outputs = network->predict(starts);
#pragma once

#include "kernels/api/Device.h"
#include "kernels/forecast/Layout.h"

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace refrain::kernels::forecast {

/// Borrowed for as long as the network lives.
struct Signal {
    std::span<const float> values;  ///< All finite.
    std::span<const float> elapsed; ///< The time since the row before: the cell's dt.
    std::span<const float> targets; ///< `branches` a row, NaN where there is none. Empty when only predicting.
};

/// A sequence is named by its start: the first row that it forecasts from.
struct TrainingStep {
    std::int64_t starts[batchRows] = {};
    float rate = 0;
};

struct Gradient {
    float loss = 0;
    std::vector<float> ofParameters;
};

/// On one device the same calls give the same bits, whatever the number of threads.
class Network {
public:
    virtual ~Network() = default;

    [[nodiscard]] virtual std::vector<float> parameters() = 0;

    /// Of the step's batch. Changes nothing.
    [[nodiscard]] virtual Gradient gradient(const TrainingStep& step) = 0;

    /// Takes Adam steps, and returns the loss that each one saw.
    virtual std::vector<float> train(std::span<const TrainingStep> steps) = 0;

    /// `outputsPerSequence` for each start, row by row.
    [[nodiscard]] virtual std::vector<float> predict(std::span<const std::int64_t> starts) = 0;
};

struct NetworkOptions {
    int threads = 0;                      ///< CPU threads; 0 uses every core.
    std::string_view instructionSet = {}; ///< One of instructionSets(); empty for the widest.
};

/// Those that both this build and this processor have, widest first.
std::vector<std::string_view> instructionSets();

/// Fills the table: the fastest channels go to the first branch. The sizes must add up to `channels`.
void groupByTau(Wiring& wiring, std::span<const float> tau, std::array<int, branches> sizes = {43, 43, 42});

/// No lag is negative, and the table holds every channel once.
bool isValid(const Wiring& wiring);

/// Throws DeviceError, and std::invalid_argument for parts that do not fit together.
std::unique_ptr<Network> openNetwork(const Wiring& wiring, std::span<const float> parameters, const Signal& signal,
                                     const Device& device, const NetworkOptions& options = {});

} // namespace refrain::kernels::forecast

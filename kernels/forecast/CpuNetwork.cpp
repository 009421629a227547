#include "kernels/cpu/ThreadPool.h"
#include "kernels/forecast/Arithmetic.h"
#include "kernels/forecast/Backends.h"
#include "kernels/forecast/DensePass.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace refrain::kernels::forecast {
namespace {

constexpr int shardsPerBatch = batchRows / shardRows;
static_assert(batchRows % shardRows == 0);

struct NamedPass {
    std::string_view instructionSet;
    DensePass pass;
};

std::vector<NamedPass> runnablePasses() {
    std::vector<NamedPass> passes;
#ifdef REFRAIN_WIDE_PASSES
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        passes.push_back({"avx2", avx2Pass()});
    }
#endif
    passes.push_back({"portable", portablePass()});
    return passes;
}

DensePass passFor(std::string_view instructionSet) {
    for (const NamedPass& named : runnablePasses()) {
        if (instructionSet.empty() || instructionSet == named.instructionSet) {
            return named.pass;
        }
    }
    throw std::invalid_argument("This processor lacks the instruction set that was asked for.");
}

class CpuNetwork final : public Network {
public:
    CpuNetwork(const Wiring& wiring, std::span<const float> parameters, const Signal& signal,
               const NetworkOptions& options)
        : m_wiring(wiring),
          m_signal{signal.values.data(), signal.elapsed.data(),
                   signal.targets.empty() ? nullptr : signal.targets.data(), std::ssize(signal.values)},
          m_parameters(parameters.begin(), parameters.end()), m_pass(passFor(options.instructionSet)),
          m_pool(std::min(options.threads > 0 ? options.threads : cpuDevice().cores, cpuDevice().cores)),
          m_shards(static_cast<std::size_t>(m_pool.size())) {}

    std::vector<float> parameters() override { return m_parameters; }

    Gradient gradient(const TrainingStep& step) override { return sumOverShards(step); }

    std::vector<float> train(std::span<const TrainingStep> steps) override {
        std::vector<float> losses;
        for (const TrainingStep& step : steps) {
            const Gradient& found = sumOverShards(step);
            update(found.ofParameters.data(), correctedRate(step.rate, ++m_stepsTaken));
            losses.push_back(found.loss);
        }
        return losses;
    }

    std::vector<float> predict(std::span<const std::int64_t> starts) override {
        std::vector<float> outputs(starts.size() * outputsPerSequence);
        m_pool.run((std::ssize(starts) + shardRows - 1) / shardRows, [&](std::int64_t item, int thread) {
            const auto rest = starts.subspan(static_cast<std::size_t>(item) * shardRows);
            const Shard& shard = runForward(rest, thread);
            float* out = outputs.data() + item * shardRows * outputsPerSequence;
            for (int row = 0; row < std::min<std::int64_t>(shardRows, std::ssize(rest)); ++row) {
                for (int step = 0; step < scoredSteps; ++step) {
                    for (int branch = 0; branch < branches; ++branch) {
                        *out++ = readOut(shard.state[stateAfter(step, row)], branch);
                    }
                }
            }
        });
        return outputs;
    }

private:
    static int stateAfter(int scoredStep, int row) { return (leadInSteps + scoredStep + 1) * shardRows + row; }

    /// Runs the first `shardRows` of `starts`, repeating the last when there are fewer.
    Shard& runForward(std::span<const std::int64_t> starts, int thread) {
        std::unique_ptr<Shard>& shard = m_shards[static_cast<std::size_t>(thread)];
        if (!shard) {
            shard = std::make_unique<Shard>();
        }
        for (int sample = 0; sample < shardSamples; ++sample) {
            const std::int64_t start = starts[std::min<std::size_t>(sample % shardRows, starts.size() - 1)];
            const std::int64_t row = start - leadInSteps + sample / shardRows;
            for (int feature = 0; feature < features; ++feature) {
                shard->inputs[sample][feature] = featureAt(m_signal, m_wiring, row, feature);
            }
            shard->elapsed[sample] = m_signal.elapsed[nearestRow(m_signal, row)];
        }
        m_pass.forward(m_parameters.data(), *shard);
        return *shard;
    }

    [[nodiscard]] float readOut(const float* state, int branch) const {
        float output = m_parameters[offset::readoutBias + branch];
        for (const std::uint8_t channel : m_wiring.branchTable[branch]) {
            if (channel != noChannel) {
                output += m_parameters[offset::readout + channel] * state[channel];
            }
        }
        return output;
    }

    void differentiate(std::span<const std::int64_t> starts, int thread, Gradient& result) {
        Shard& shard = runForward(starts, thread);
        std::memset(shard.stateGradient, 0, sizeof shard.stateGradient);
        result.ofParameters.assign(parameterCount, 0);
        float* gradient = result.ofParameters.data();
        double loss = 0;
        for (int sample = 0; sample < scoredSteps * shardRows; ++sample) {
            const int step = sample / shardRows;
            const int row = sample % shardRows;
            const int at = stateAfter(step, row);
            for (int branch = 0; branch < branches; ++branch) {
                const float error = errorAt(m_signal, starts[row] + step, branch, readOut(shard.state[at], branch));
                const float slope = lossWeight * lossSlope(error);
                loss += lossOf(error);
                gradient[offset::readoutBias + branch] += slope;
                for (const std::uint8_t channel : m_wiring.branchTable[branch]) {
                    if (channel != noChannel) {
                        gradient[offset::readout + channel] += slope * shard.state[at][channel];
                        shard.stateGradient[at][channel] = slope * m_parameters[offset::readout + channel];
                    }
                }
            }
        }
        result.loss = static_cast<float>(loss * lossWeight);
        m_pass.backward(m_parameters.data(), shard, gradient);
    }

    /// Shards are added in order, so the sum does not depend on which thread took which.
    const Gradient& sumOverShards(const TrainingStep& step) {
        requireTargets(m_signal);
        m_pool.run(shardsPerBatch, [&](std::int64_t item, int thread) {
            differentiate(std::span(step.starts + item * shardRows, shardRows), thread, m_gradients[item]);
        });
        Gradient& sum = m_gradients.front();
        for (const Gradient& part : std::span(m_gradients).subspan(1)) {
            sum.loss += part.loss;
            std::ranges::transform(sum.ofParameters, part.ofParameters, sum.ofParameters.begin(), std::plus());
        }
        return sum;
    }

    void update(const float* gradient, float rate) {
        const auto moveRange = [&](int begin, int end, auto moved) {
            for (int i = begin; i < end; ++i) {
                m_parameters[i] = moved(m_parameters[i], gradient[i], rate, m_means[i], m_squares[i]);
            }
        };
        moveRange(0, offset::tau, movedWeight);
        moveRange(offset::tau, offset::tau + channels, movedTau);
        moveRange(offset::tau + channels, parameterCount, movedWeight);
    }

    Wiring m_wiring;
    SignalView m_signal;
    std::vector<float> m_parameters;
    std::vector<float> m_means = std::vector<float>(parameterCount);
    std::vector<float> m_squares = std::vector<float>(parameterCount);
    std::int64_t m_stepsTaken = 0;
    DensePass m_pass;
    cpu::ThreadPool m_pool;
    std::vector<std::unique_ptr<Shard>> m_shards; ///< One a thread, made on first use.
    std::array<Gradient, shardsPerBatch> m_gradients;
};

} // namespace

std::vector<std::string_view> instructionSets() {
    std::vector<std::string_view> names;
    for (const NamedPass& named : runnablePasses()) {
        names.push_back(named.instructionSet);
    }
    return names;
}

std::unique_ptr<Network> openCpuNetwork(const Wiring& wiring, std::span<const float> parameters, const Signal& signal,
                                        const NetworkOptions& options) {
    return std::make_unique<CpuNetwork>(wiring, parameters, signal, options);
}

} // namespace refrain::kernels::forecast

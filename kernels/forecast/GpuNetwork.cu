#include "kernels/cuda/GpuStream.cuh"
#include "kernels/forecast/Backends.h"
#include "kernels/forecast/UpdateKernel.cuh"

#include <algorithm>
#include <map>
#include <type_traits>

namespace refrain::kernels::forecast {
namespace {

using cuda::check;

constexpr std::size_t mostStepsPerLaunch = 32;
constexpr std::size_t mostSequencesPerLaunch = 8192;

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

class GpuNetwork final : public Network {
public:
    GpuNetwork(const Wiring& wiring, std::span<const float> parameters, const Signal& signal, int ordinal)
        : m_stream(ordinal) {
        const std::vector<float> zeros(parameterCount);
        m_network = {
            copyOf(std::span(&wiring, 1)),
            copyOf(parameters),
            {copyOf(signal.values), copyOf(signal.elapsed), copyOf(signal.targets), std::ssize(signal.values)}};
        m_means = copyOf(std::span(zeros));
        m_squares = copyOf(std::span(zeros));
        constexpr auto sharedBytes = cudaFuncAttributeMaxDynamicSharedMemorySize;
        check(cudaFuncSetAttribute(predictSequences, sharedBytes, sizeof(SequenceMemory)), "starting");
        check(cudaFuncSetAttribute(differentiateSequences, sharedBytes, sizeof(SequenceMemory)), "starting");
    }

    std::vector<float> parameters() override { return fetch(m_network.parameters, parameterCount); }

    Gradient gradient(const TrainingStep& step) override {
        requireTargets(m_network.signal);
        m_stream.upload(std::span(&step, 1), m_steps);
        enqueueStep(m_stream.get(), 0, m_gradient);
        cuda::checkLaunch("training");
        return {fetch(m_losses, 1).front(), fetch(m_gradient, parameterCount)};
    }

    std::vector<float> train(std::span<const TrainingStep> steps) override {
        requireTargets(m_network.signal);
        std::vector<TrainingStep> corrected(steps.begin(), steps.end());
        for (TrainingStep& step : corrected) {
            step.rate = correctedRate(step.rate, ++m_stepsTaken);
        }
        std::vector<float> losses(steps.size());
        for (std::size_t first = 0; first < steps.size(); first += mostStepsPerLaunch) {
            const std::size_t count = std::min(mostStepsPerLaunch, steps.size() - first);
            const cudaGraphExec_t graph = graphOf(count);
            m_stream.upload(std::span<const TrainingStep>(corrected).subspan(first, count), m_steps);
            check(cudaGraphLaunch(graph, m_stream.get()), "training");
            m_stream.download(m_losses, std::span(losses).subspan(first, count));
        }
        return losses;
    }

    std::vector<float> predict(std::span<const std::int64_t> starts) override {
        std::vector<float> outputs(starts.size() * outputsPerSequence);
        for (std::size_t first = 0; first < starts.size(); first += mostSequencesPerLaunch) {
            const std::size_t count = std::min(mostSequencesPerLaunch, starts.size() - first);
            m_stream.upload(starts.subspan(first, count), m_starts);
            predictSequences<<<static_cast<unsigned>(count), sequenceThreads, sizeof(SequenceMemory), m_stream.get()>>>(
                m_network, m_starts, m_outputs);
            cuda::checkLaunch("forecasting");
            m_stream.download(m_outputs,
                              std::span(outputs).subspan(first * outputsPerSequence, count * outputsPerSequence));
        }
        return outputs;
    }

private:
    template <typename T>
    T* copyOf(std::span<const T> values) {
        if (values.empty()) {
            return nullptr;
        }
        T* copy = m_stream.allocate<T>(std::ssize(values));
        m_stream.upload(values, copy);
        return copy;
    }

    std::vector<float> fetch(const float* from, std::size_t count) {
        std::vector<float> values(count);
        m_stream.download(from, std::span(values));
        return values;
    }

    void enqueueStep(cudaStream_t stream, std::size_t step, float* gradient) noexcept {
        differentiateSequences<<<batchRows, sequenceThreads, sizeof(SequenceMemory), stream>>>(m_network,
                                                                                               m_steps + step, m_trace);
        updateParameters<<<updateBlocks, updateThreads, 0, stream>>>(
            {m_network.parameters, m_means, m_squares, gradient, m_losses + step}, m_steps + step, m_trace);
    }

    /// The steps read their batches and rates from device memory, so one graph serves every run of this many.
    cudaGraphExec_t graphOf(std::size_t steps) {
        if (const auto known = m_graphs.find(steps); known != m_graphs.end()) {
            return known->second.get();
        }
        const cudaStream_t stream = m_stream.get();
        check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "preparing to train");
        for (std::size_t step = 0; step < steps; ++step) {
            enqueueStep(stream, step, nullptr);
        }
        cudaGraph_t captured = nullptr;
        check(cudaStreamEndCapture(stream, &captured), "preparing to train");
        const Owned<cudaGraph_t> graph(captured, cudaGraphDestroy);
        cuda::checkLaunch("preparing to train");
        cudaGraphExec_t runnable = nullptr;
        check(cudaGraphInstantiate(&runnable, captured, 0), "preparing to train");
        m_graphs.emplace(steps, Owned<cudaGraphExec_t>(runnable, cudaGraphExecDestroy));
        return runnable;
    }

    cuda::GpuStream m_stream;
    Trace* m_trace = m_stream.allocate<Trace>(1);
    TrainingStep* m_steps = m_stream.allocate<TrainingStep>(mostStepsPerLaunch);
    float* m_losses = m_stream.allocate<float>(mostStepsPerLaunch);
    float* m_gradient = m_stream.allocate<float>(parameterCount);
    std::int64_t* m_starts = m_stream.allocate<std::int64_t>(mostSequencesPerLaunch);
    float* m_outputs = m_stream.allocate<float>(mostSequencesPerLaunch * outputsPerSequence);
    NetworkView m_network{};
    float* m_means = nullptr;
    float* m_squares = nullptr;
    std::int64_t m_stepsTaken = 0;
    std::map<std::size_t, Owned<cudaGraphExec_t>> m_graphs;
};

} // namespace

std::unique_ptr<Network> openGpuNetwork(const Wiring& wiring, std::span<const float> parameters, const Signal& signal,
                                        const Device& device) {
    return std::make_unique<GpuNetwork>(wiring, parameters, signal, device.ordinal);
}

} // namespace refrain::kernels::forecast

// One launch for a whole batch: a block takes one sequence through every step and branch, forward and then backward.
//
// Four lanes share a channel, and hold its row of the weights in registers for all the steps. x and h stay in shared
// memory, within the 64 KB that every supported GPU has.
#pragma once

#include "kernels/forecast/Arithmetic.h"
#include "kernels/forecast/Network.h"

namespace refrain::kernels::forecast {

inline constexpr int lanesPerChannel = 4;
inline constexpr int sequenceThreads = channels * lanesPerChannel;
inline constexpr int batchSamples = batchRows * unrolledSteps;

/// The parameters that are no matrix, and after them the loss.
inline constexpr int vectorSums = parameterCount - offset::encoderBias + 1;

/// What the sequences of a batch leave for the kernel that sums their gradients.
struct alignas(16) Trace {
    float inputs[batchSamples][features];
    float encoding[batchSamples][channels];
    float stateBefore[batchSamples][channels];
    float ofEncoder[batchSamples][channels]; ///< The gradient by the encoder's sum, before its tanh.
    float ofPre[batchSamples][channels];
    float sums[batchRows][vectorSums];
};

struct alignas(16) SequenceMemory {
    float inputs[unrolledSteps][features];
    float encoding[unrolledSteps][channels];
    float activation[unrolledSteps][channels]; ///< In turn b + W_in x, tanh(pre), and the gradient by pre.
    float state[unrolledSteps + 1][channels];
    float elapsed[unrolledSteps];
    float slopes[scoredSteps][branches];
    float losses[scoredSteps][branches];
    int branchOf[channels];
};
static_assert(sizeof(SequenceMemory) <= 64 * 1024, "A block on sm_75 has only 64 KB of shared memory.");

struct NetworkView {
    const Wiring* wiring;
    float* parameters;
    SignalView signal;
};

/// Every lane gets the same sum. Whole warps must call it.
__device__ __forceinline__ float sumOverLanes(float value) {
    value += __shfl_xor_sync(0xffffffff, value, 1);
    return value + __shfl_xor_sync(0xffffffff, value, 2);
}

/// A lane's quarter of one row of a matrix. The lanes interleave, so that together they read 64 adjacent bytes.
template <int width>
struct WeightRow {
    static constexpr int quads = width / 4 / lanesPerChannel;
    float4 weights[quads];

    __device__ __forceinline__ void loadRow(const float* matrix, int channel, int lane) {
#pragma unroll
        for (int i = 0; i < quads; ++i) {
            weights[i] = reinterpret_cast<const float4*>(matrix + channel * width)[i * lanesPerChannel + lane];
        }
    }

    __device__ __forceinline__ void loadColumn(const float* matrix, int channel, int lane) {
#pragma unroll
        for (int i = 0; i < quads; ++i) {
            const float* first = matrix + 4 * (i * lanesPerChannel + lane) * width + channel;
            weights[i] = {first[0], first[width], first[2 * width], first[3 * width]};
        }
    }

    __device__ __forceinline__ float dot(const float* vector, int lane) const {
        float4 sum{};
#pragma unroll
        for (int i = 0; i < quads; ++i) {
            const float4 value = reinterpret_cast<const float4*>(vector)[i * lanesPerChannel + lane];
            sum.x += weights[i].x * value.x;
            sum.y += weights[i].y * value.y;
            sum.z += weights[i].z * value.z;
            sum.w += weights[i].w * value.w;
        }
        return sumOverLanes((sum.x + sum.y) + (sum.z + sum.w));
    }
};

/// Each stage ends at a barrier, so the next may read all that it wrote.
class Sequence {
public:
    __device__ Sequence(const NetworkView& network, SequenceMemory& memory, std::int64_t start)
        : m_network(network), m_memory(memory), m_start(start), m_channel(threadIdx.x / lanesPerChannel),
          m_lane(threadIdx.x % lanesPerChannel), m_speed(1 / larger(own(offset::tau), leastTau)) {}

    __device__ __forceinline__ void forward() {
        gather();
        encode();
        recur();
    }

    /// Calls `use(step, branch, output)` once for each output.
    template <typename Use>
    __device__ __forceinline__ void readOut(Use use) {
        static_assert(outputsPerSequence * lanesPerChannel % 32 == 0 && outputsPerSequence <= channels);
        if (m_channel < outputsPerSequence) {
            const int step = m_channel / branches;
            const int branch = m_channel % branches;
            float sum = 0;
#pragma unroll 8
            for (int i = 0; i < branchSlots / lanesPerChannel; ++i) {
                const int channel = m_network.wiring->branchTable[branch][i * lanesPerChannel + m_lane];
                if (channel != noChannel) {
                    sum += m_network.parameters[offset::readout + channel] *
                           m_memory.state[leadInSteps + step + 1][channel];
                }
            }
            sum = sumOverLanes(sum) + m_network.parameters[offset::readoutBias + branch];
            if (m_lane == 0) {
                use(step, branch, sum);
            }
        }
        __syncthreads();
    }

    __device__ __forceinline__ void backward(Trace& trace) {
        readOut([&](int step, int branch, float output) {
            const float error = errorAt(m_network.signal, m_start + step, branch, output);
            m_memory.slopes[step][branch] = lossWeight * lossSlope(error);
            m_memory.losses[step][branch] = lossWeight * lossOf(error);
        });
        sumOutputs(trace);
        backThroughTime(trace);
        backThroughEncoder(trace);
        keep(trace.inputs, m_memory.inputs);
        keep(trace.encoding, m_memory.encoding);
        keep(trace.stateBefore, m_memory.state);
        keep(trace.ofPre, m_memory.activation);
    }

private:
    __device__ float own(int vector) const { return m_network.parameters[vector + m_channel]; }
    __device__ float decayAt(int step) const { return expf(-m_memory.elapsed[step] * m_speed); }
    __device__ static float& sumOf(Trace& trace, int parameter) {
        return trace.sums[blockIdx.x][parameter - offset::encoderBias];
    }

    __device__ __forceinline__ void gather() {
        const SignalView& signal = m_network.signal;
        const std::int64_t firstRow = m_start - leadInSteps;
        const int thread = threadIdx.x;
        for (int i = thread; i < unrolledSteps * features; i += sequenceThreads) {
            m_memory.inputs[i / features][i % features] =
                featureAt(signal, *m_network.wiring, firstRow + i / features, i % features);
        }
        if (thread < unrolledSteps) {
            m_memory.elapsed[thread] = signal.elapsed[nearestRow(signal, firstRow + thread)];
        }
        static_assert(branches * branchSlots <= sequenceThreads);
        if (thread < branches * branchSlots) {
            const int channel = m_network.wiring->branchTable[thread / branchSlots][thread % branchSlots];
            if (channel != noChannel) {
                m_memory.branchOf[channel] = thread / branchSlots;
            }
        }
        if (m_lane == 0) {
            m_memory.state[0][m_channel] = own(offset::firstState);
        }
        __syncthreads();
    }

    /// Calls `use(step, product)` once for each step, on the channel's lanes in turn.
    template <int width, typename Use>
    __device__ __forceinline__ void multiplyAll(const WeightRow<width>& row, const float (*vectors)[width], Use use) {
        for (int first = 0; first < unrolledSteps; first += lanesPerChannel) {
            float mine = 0;
#pragma unroll
            for (int lane = 0; lane < lanesPerChannel; ++lane) {
                const float product = row.dot(vectors[first + lane], m_lane);
                mine = lane == m_lane ? product : mine;
            }
            use(first + m_lane, mine);
        }
        __syncthreads();
    }

    __device__ __forceinline__ void encode() {
        WeightRow<features> encoder;
        encoder.loadRow(m_network.parameters + offset::encoder, m_channel, m_lane);
        const float encoderBias = own(offset::encoderBias);
        multiplyAll(encoder, m_memory.inputs,
                    [&](int step, float sum) { m_memory.encoding[step][m_channel] = tanhf(sum + encoderBias); });

        WeightRow<channels> input;
        input.loadRow(m_network.parameters + offset::input, m_channel, m_lane);
        const float bias = own(offset::bias);
        multiplyAll(input, m_memory.encoding,
                    [&](int step, float sum) { m_memory.activation[step][m_channel] = sum + bias; });
    }

    __device__ __forceinline__ void recur() {
        WeightRow<channels> recurrent;
        recurrent.loadRow(m_network.parameters + offset::recurrent, m_channel, m_lane);
        for (int step = 0; step < unrolledSteps; ++step) {
            const float decay = decayAt(step);
            const float fromState = recurrent.dot(m_memory.state[step], m_lane);
            if (m_lane == 0) {
                const float activation = tanhf(m_memory.activation[step][m_channel] + fromState);
                m_memory.activation[step][m_channel] = activation;
                m_memory.state[step + 1][m_channel] =
                    m_memory.state[step][m_channel] * decay + (1 - decay) * activation;
            }
            __syncthreads();
        }
    }

    __device__ __forceinline__ void sumOutputs(Trace& trace) {
        float sum = 0;
        if (threadIdx.x < branches) {
            for (int step = 0; step < scoredSteps; ++step) {
                sum += m_memory.slopes[step][threadIdx.x];
            }
            sumOf(trace, offset::readoutBias + threadIdx.x) = sum;
        } else if (threadIdx.x == warpSize) {
            for (int i = 0; i < outputsPerSequence; ++i) {
                sum += m_memory.losses[i / branches][i % branches];
            }
            sumOf(trace, parameterCount) = sum;
        }
    }

    /// Only a channel's first lane keeps its gradients. The others help with the product through W_rec.
    __device__ __forceinline__ void backThroughTime(Trace& trace) {
        WeightRow<channels> recurrent;
        recurrent.loadColumn(m_network.parameters + offset::recurrent, m_channel, m_lane);
        const float readout = own(offset::readout);
        const int branch = m_memory.branchOf[m_channel];
        float ofState = 0;
        float ofBias = 0;
        float ofReadout = 0;
        float bySpeed = 0;
        for (int step = unrolledSteps - 1; step >= 0; --step) {
            const float decay = decayAt(step);
            if (m_lane == 0) {
                const float slope = step >= leadInSteps ? m_memory.slopes[step - leadInSteps][branch] : 0.0F;
                const float activation = m_memory.activation[step][m_channel];
                ofReadout += slope * m_memory.state[step + 1][m_channel];
                ofState += slope * readout;
                bySpeed += ofState * (m_memory.state[step][m_channel] - activation) * decay * m_memory.elapsed[step];
                const float ofPre = ofState * (1 - decay) * (1 - activation * activation);
                ofBias += ofPre;
                m_memory.activation[step][m_channel] = ofPre;
            }
            __syncthreads();
            ofState = ofState * decay + recurrent.dot(m_memory.activation[step], m_lane);
        }
        if (m_lane == 0) {
            sumOf(trace, offset::bias + m_channel) = ofBias;
            sumOf(trace, offset::tau + m_channel) = own(offset::tau) > leastTau ? bySpeed * m_speed * m_speed : 0.0F;
            sumOf(trace, offset::firstState + m_channel) = ofState;
            sumOf(trace, offset::readout + m_channel) = ofReadout;
        }
    }

    __device__ __forceinline__ void backThroughEncoder(Trace& trace) {
        WeightRow<channels> input;
        input.loadColumn(m_network.parameters + offset::input, m_channel, m_lane);
        float ofBias = 0;
        multiplyAll(input, m_memory.activation, [&](int step, float ofEncoding) {
            const float ofSum = ofEncoding * (1 - squared(m_memory.encoding[step][m_channel]));
            trace.ofEncoder[blockIdx.x * unrolledSteps + step][m_channel] = ofSum;
            ofBias += ofSum;
        });
        ofBias = sumOverLanes(ofBias);
        if (m_lane == 0) {
            sumOf(trace, offset::encoderBias + m_channel) = ofBias;
        }
    }

    template <int width>
    __device__ __forceinline__ static void keep(float (*batch)[width], const float (*steps)[width]) {
        float4* to = reinterpret_cast<float4*>(batch + blockIdx.x * unrolledSteps);
        for (int i = threadIdx.x; i < unrolledSteps * width / 4; i += sequenceThreads) {
            to[i] = reinterpret_cast<const float4*>(steps)[i];
        }
    }

    const NetworkView& m_network;
    SequenceMemory& m_memory;
    std::int64_t m_start;
    int m_channel;
    int m_lane;
    float m_speed; ///< 1 / tau
};

__device__ __forceinline__ SequenceMemory& sequenceMemory() {
    extern __shared__ float4 sequenceStorage[];
    return *reinterpret_cast<SequenceMemory*>(sequenceStorage);
}

static __global__ void __launch_bounds__(sequenceThreads)
    predictSequences(NetworkView network, const std::int64_t* starts, float* outputs) {
    Sequence sequence(network, sequenceMemory(), starts[blockIdx.x]);
    sequence.forward();
    sequence.readOut([&](int step, int branch, float output) {
        outputs[blockIdx.x * outputsPerSequence + step * branches + branch] = output;
    });
}

static __global__ void __launch_bounds__(sequenceThreads, 1)
    differentiateSequences(NetworkView network, const TrainingStep* step, Trace* trace) {
    Sequence sequence(network, sequenceMemory(), step->starts[blockIdx.x]);
    sequence.forward();
    sequence.backward(*trace);
}

} // namespace refrain::kernels::forecast

// Sums each parameter's gradient over the batch, always in the same order and without atomics, and takes Adam's step.
#pragma once

#include "kernels/forecast/SequenceKernel.cuh"

namespace refrain::kernels::forecast {

/// A block owns a square tile of one matrix, or as many of the other parameters.
inline constexpr int tileSide = 16;
inline constexpr int updateThreads = tileSide * tileSide;
inline constexpr int matrixTiles = offset::encoderBias / updateThreads;
inline constexpr int updateBlocks = matrixTiles + (vectorSums + updateThreads - 1) / updateThreads;

struct UpdateView {
    float* parameters;
    float* means;
    float* squares;
    float* gradient; ///< When not null, it receives the gradient and the parameters stay as they are.
    float* loss;
};

struct SummedGradient {
    int parameter;
    float value;
};

/// Groups of 16 threads each cover the tile, 4 x 4 entries a thread, for their own share of the samples.
__device__ __forceinline__ SummedGradient sumTile(const float* ofProduct, const float* in, int width, int matrix) {
    constexpr int groups = updateThreads / 16;
    __shared__ float parts[groups][tileSide][tileSide];
    const int tile = blockIdx.x - matrix / updateThreads;
    const int firstChannel = tile / (width / tileSide) * tileSide;
    const int firstColumn = tile % (width / tileSide) * tileSide;
    const int group = threadIdx.x / 16;
    const int channel = threadIdx.x % 16 / 4 * 4;
    const int column = threadIdx.x % 4 * 4;

    float sums[4][4] = {};
#pragma unroll 8
    for (int turn = 0; turn < batchSamples / groups; ++turn) {
        const int sample = turn * groups + group;
        const float4 a = __ldg(reinterpret_cast<const float4*>(ofProduct + sample * channels + firstChannel + channel));
        const float4 b = __ldg(reinterpret_cast<const float4*>(in + sample * width + firstColumn + column));
        const float left[4] = {a.x, a.y, a.z, a.w};
        const float right[4] = {b.x, b.y, b.z, b.w};
#pragma unroll
        for (int i = 0; i < 16; ++i) {
            sums[i / 4][i % 4] += left[i / 4] * right[i % 4];
        }
    }
#pragma unroll
    for (int i = 0; i < 16; ++i) {
        parts[group][channel + i / 4][column + i % 4] = sums[i / 4][i % 4];
    }
    __syncthreads();

    const int ownChannel = threadIdx.x / tileSide;
    const int ownColumn = threadIdx.x % tileSide;
    float sum = 0;
    for (int part = 0; part < groups; ++part) {
        sum += parts[part][ownChannel][ownColumn];
    }
    return {matrix + (firstChannel + ownChannel) * width + firstColumn + ownColumn, sum};
}

__device__ __forceinline__ SummedGradient sumOwnGradient(const Trace& trace) {
    const int first = blockIdx.x * updateThreads;
    if (first < offset::input) {
        return sumTile(trace.ofEncoder[0], trace.inputs[0], features, offset::encoder);
    }
    if (first < offset::recurrent) {
        return sumTile(trace.ofPre[0], trace.encoding[0], channels, offset::input);
    }
    if (first < offset::encoderBias) {
        return sumTile(trace.ofPre[0], trace.stateBefore[0], channels, offset::recurrent);
    }
    SummedGradient sum{first + static_cast<int>(threadIdx.x), 0};
    if (sum.parameter <= parameterCount) {
        for (int row = 0; row < batchRows; ++row) {
            sum.value += trace.sums[row][sum.parameter - offset::encoderBias];
        }
    }
    return sum;
}

static __global__ void __launch_bounds__(updateThreads)
    updateParameters(UpdateView view, const TrainingStep* step, const Trace* trace) {
    const SummedGradient sum = sumOwnGradient(*trace);
    const int i = sum.parameter;
    if (i >= parameterCount) {
        if (i == parameterCount) {
            *view.loss = sum.value;
        }
    } else if (view.gradient != nullptr) {
        view.gradient[i] = sum.value;
    } else if (i >= offset::tau && i < offset::tau + channels) {
        view.parameters[i] = movedTau(view.parameters[i], sum.value, step->rate, view.means[i], view.squares[i]);
    } else {
        view.parameters[i] = movedWeight(view.parameters[i], sum.value, step->rate, view.means[i], view.squares[i]);
    }
}

} // namespace refrain::kernels::forecast

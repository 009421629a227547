// The encoder and the cell over a shard of sequences, on the CPU.
//
// DensePass.cpp is compiled once for each instruction set. Only plain data crosses this header, and each copy has its
// own name for Eigen's namespace, so the linker can never hand one copy's inline functions to another.
#pragma once

#include "kernels/forecast/Layout.h"

namespace refrain::kernels::forecast {

inline constexpr int shardRows = 16;
inline constexpr int shardSamples = shardRows * unrolledSteps;

/// Sample `step * shardRows + row` is one column of each matrix.
struct alignas(64) Shard {
    float inputs[shardSamples][features];
    float elapsed[shardSamples];
    float encoding[shardSamples][channels];
    float activation[shardSamples][channels];
    float decay[shardSamples][channels];
    float state[shardRows + shardSamples][channels]; ///< The first state, then the state after each step.
    /// The read-outs' share of the loss's gradient by each state. The backward pass uses it up.
    float stateGradient[shardRows + shardSamples][channels];
};

struct DensePass {
    /// From `inputs` and `elapsed` to `state`.
    void (*forward)(const float* parameters, Shard& shard);
    /// Adds to the gradient of everything but the read-outs.
    void (*backward)(const float* parameters, Shard& shard, float* gradient);
};

DensePass portablePass();
DensePass avx2Pass();

} // namespace refrain::kernels::forecast

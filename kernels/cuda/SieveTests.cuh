// The test of one row core against two adjacent column cores, for each metric, and the limits that it reads.
//
// The two columns share all but one of their windows, so they share a threshold, which saves a quarter of the test.
#pragma once

#include "kernels/common/PlainScreen.h"

#include <cuda_runtime.h>

#include <type_traits>

namespace refrain::kernels::cuda {

/// The test of CoreLimits.
struct ShapeTest {
    static constexpr Metric metric = Metric::Normalised;

    struct Row {
        float radius;
        float pull;
        float reach;
    };

    /// Divided by each core's radius.
    struct alignas(16) Columns {
        float inverseRadius0;
        float inverseRadius1;
        float reach;
        float pull;
    };

    static __device__ __forceinline__ float4 storedRow(const ScreenView& screen, std::int64_t core, int stride,
                                                       bool scouting) {
        const CoreLimits limits = limitsOf(screen, core, stride, scouting);
        return {limits.radius, limits.pull, limits.reach, 0};
    }

    static __device__ __forceinline__ Row rowOf(const float4& stored) { return {stored.x, stored.y, stored.z}; }

    static __device__ __forceinline__ Row rowOf(const float4& stored, float cellGap) {
        return {stored.x, fmaf(cellGap, stored.z, stored.y), stored.z};
    }

    static __device__ __forceinline__ Columns columnsOf(const ScreenView& screen, std::int64_t core, int stride,
                                                        bool scouting, bool seen) {
        float inverseRadius[2];
        float reach = 0;
        float pull = notAsking;
#pragma unroll
        for (int k = 0; k < 2; ++k) {
            const CoreLimits limits = seen ? limitsOf(screen, core + k, stride, scouting) : CoreLimits{};
            inverseRadius[k] = limits.isMasked() ? 0 : 1 / limits.radius;
            reach = fmaxf(reach, limits.reach * inverseRadius[k]);
            pull = limits.isMasked() ? pull : fmaxf(pull, limits.pull * inverseRadius[k]);
        }
        return {inverseRadius[0], inverseRadius[1], reach, pull};
    }

    /// Negative for a column that is no hit.
    static __device__ __forceinline__ int2 signs(float covariance0, float covariance1, const Row& row,
                                                 const Columns& columns) {
        const float allowance =
            fmaxf(fmaf(row.pull, columns.reach, -row.radius), fmaf(row.reach, columns.pull, -row.radius));
        return {__float_as_int(fmaf(covariance0, columns.inverseRadius0, allowance)),
                __float_as_int(fmaf(covariance1, columns.inverseRadius1, allowance))};
    }
};

/// The test of PlainLimits.
struct PlainTest {
    static constexpr Metric metric = Metric::Plain;

    using Row = PlainLimits;

    struct alignas(16) Columns {
        float level0;
        float level1;
        float energy0;
        float energy1;
        float bar;
    };

    static __device__ __forceinline__ float4 storedRow(const ScreenView& screen, std::int64_t core, int stride,
                                                       bool scouting) {
        const PlainLimits limits = plainLimitsOf(screen, core, stride, scouting);
        return {limits.energy, limits.bar, limits.level, 0};
    }

    static __device__ __forceinline__ Row rowOf(const float4& stored, float /*cellGap*/ = 0) {
        return {stored.x, stored.y, stored.z};
    }

    static __device__ __forceinline__ Columns columnsOf(const ScreenView& screen, std::int64_t core, int stride,
                                                        bool scouting, bool seen) {
        const PlainLimits first = seen ? plainLimitsOf(screen, core, stride, scouting) : PlainLimits{};
        const PlainLimits second = seen ? plainLimitsOf(screen, core + 1, stride, scouting) : PlainLimits{};
        return {first.level, second.level, first.energy, second.energy, fmaxf(first.bar, second.bar)};
    }

    static __device__ __forceinline__ int2 signs(float covariance0, float covariance1, const Row& row,
                                                 const Columns& columns) {
        const float allowance = fmaxf(row.bar, columns.bar) - row.energy;
        const float apart0 = row.level - columns.level0;
        const float apart1 = row.level - columns.level1;
        return {__float_as_int(fmaf(-apart0, apart0, covariance0) - columns.energy0 + allowance),
                __float_as_int(fmaf(-apart1, apart1, covariance1) - columns.energy1 + allowance)};
    }
};

/// In 16-byte words.
template <typename Test>
inline constexpr int columnWords = sizeof(typename Test::Columns) / sizeof(float4);

/// Calls `function` with a value of the metric's test.
template <typename Function>
void withTestOf(const JoinView& join, const Function& function) {
    join.isPlain() ? function(PlainTest{}) : function(ShapeTest{});
}

} // namespace refrain::kernels::cuda

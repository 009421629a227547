// Bounds the errors of the scan's columns, and lays out a block of them in shared memory, with its own gain, offset and
// knots.
#pragma once

#include "kernels/cuda/ScanLayout.cuh"

namespace refrain::kernels::cuda {

/// One item is a column. The masks follow from the errors and add to them, so both are stored twice.
struct StoreColumnSizes {
    ScanJob job;
    bool hasErrors;

    __device__ void operator()(std::int64_t item) const {
        const auto j = static_cast<Position>(item);
        const bool isMasked = hasErrors && !isOrdinary(job.join.columns, j);
        job.columnSizes[j] =
            extentOf(job.join.columns, j) + (isMasked ? boundsInMask * std::sqrt(job.columnErrors[j]) : 0);
    }
};

/// One item is a column, which a run may reach from any of the `runLength` positions up to it.
struct StoreColumnErrors {
    ScanJob job;

    __device__ void operator()(std::int64_t j) const {
        double squares = 0;
        double peak = 0;
        double changes = 0;
        for (std::int64_t at = j - job.runLength + 1; at <= j; ++at) {
            const double change = squared(job.join.columns.df[at - 1]);
            squares += squared(job.columnSizes[at]) + change + squared(job.join.columns.dg[at - 1]);
            peak = larger(peak, job.columnSizes[at]);
            changes += change;
        }
        // A column's start is not centred. This much of its offset is the drift of the mean from there to here.
        const double drift = 8.0 * job.runLength / job.join.window * changes;
        job.columnErrors[j] = job.stepError * squares + job.startError * (squared(peak) + drift);
    }
};

/// Each array has a word for each position, so the next word starts the operand of the next step.
struct StagedColumns {
    int positions;
    int samples;

    REFRAIN_SHARED explicit StagedColumns(const ScanJob& job)
        : positions(index::columnsInBlock + job.runLength),
          samples(index::columnsInBlock + job.startSteps * scanDepth) {}

    /// Where the arrays begin. The first holds the first half of a step's depth, and a sample's word holds eight.
    [[nodiscard]] REFRAIN_SHARED int shares() const { return positions; }
    [[nodiscard]] REFRAIN_SHARED int highSamples() const { return 2 * positions; }
    [[nodiscard]] REFRAIN_SHARED int lowSamples() const { return highSamples() + samples; }
    [[nodiscard]] REFRAIN_SHARED int words() const { return lowSamples() + samples; }
};

class ColumnStager {
public:
    __device__ ColumnStager(const ScanJob& job, Position first, uint4* words)
        : m_job(job), m_side(job.join.columns), m_layout(job), m_first(first), m_words(words),
          m_origin(m_side.values[first + m_layout.positions / 2] * m_side.unit),
          m_mean(m_side.mean[first + m_layout.positions / 2]) {}

    /// By all the threads. Returns the factor of the thread's knot, twice over.
    __device__ __half2 stage() {
        const Extremes all = survey();
        m_gain = gainFor(all.peak);
        placeKnots(all);
        for (int at = threadIdx.x; at < m_layout.positions; at += scanThreads) {
            stageWindow(at);
        }
        for (int at = threadIdx.x; at < m_layout.samples - 8; at += scanThreads) {
            stageSamples(at);
        }
        mma::publishToGroupProducts();
        __syncthreads();
        float knot = 0;
#pragma unroll
        for (int k = 0; k < scanKnots; ++k) {
            knot = k == threadIdx.x % scanKnots ? m_knots[k] : knot;
        }
        // Its product with a norm is rounded to the nearest.
        return __half2half2(__float2half_rd(guarded(knot) * (knot > 0 ? 1 - 0x1p-11F : 1)));
    }

private:
    struct Extremes {
        double peak;
        float lowBar;
        float highBar; ///< Of those that ask.
        int anySettled;

        __device__ void take(const Extremes& other) {
            *this = {larger(peak, other.peak), fminf(lowBar, other.lowBar), fmaxf(highBar, other.highBar),
                     anySettled | other.anySettled};
        }
    };

    [[nodiscard]] __device__ double sampleAt(Position t) const {
        return (m_side.values[t] * m_side.unit - m_origin) - m_mean;
    }

    /// Of a window's mean from the block's.
    [[nodiscard]] __device__ double offsetAt(Position j) const { return sampleAt(j) + m_side.mean[j]; }

    __device__ Extremes survey() const {
        __shared__ Extremes ofWarps[mma::groupWarps];
        Extremes own{0, highestBar, -highestBar, 0};
        for (Position j = m_first + threadIdx.x; j < m_first + m_layout.positions; j += scanThreads) {
            const float bar = barOf(m_job.join, m_side, j);
            const double peak = larger(m_job.columnSizes[j], std::sqrt(m_job.columnErrors[j]));
            // The offset can raise a mask to several times itself.
            own.take({larger(peak, 8 * std::fabs(offsetAt(j))), bar, bar < highestBar ? bar : -highestBar,
                      bar == highestBar && isOrdinary(m_side, j)});
        }
        for (int distance = 1; distance < warpLanes; distance *= 2) {
            const auto other = [=](auto value) { return __shfl_xor_sync(wholeWarp, value, distance); };
            own.take({other(own.peak), other(own.lowBar), other(own.highBar), other(own.anySettled)});
        }
        if (threadIdx.x % warpLanes == 0) {
            ofWarps[threadIdx.x / warpLanes] = own;
        }
        __syncthreads();
        for (const Extremes& other : ofWarps) {
            own.take(other);
        }
        return own;
    }

    /// Two bars between the same knots get too low a threshold. Knots that are evenly spaced in distance lose least.
    __device__ void placeKnots(const Extremes& all) {
        const float from = sqrtf(fmaxf(1 - all.lowBar, 0));
        const float to = sqrtf(fmaxf(1 - fmaxf(all.highBar, all.lowBar), 0));
        const int last = all.anySettled ? scanKnots - 2 : scanKnots - 1;
        m_knots[0] = all.lowBar;
#pragma unroll
        for (int k = 1; k < scanKnots; ++k) {
            const float inner = k < last ? 1 - squared(from + (to - from) * k / last) : all.highBar;
            m_knots[k] = k > last ? highestBar : fmaxf(inner, m_knots[k - 1]);
        }
    }

    [[nodiscard]] __device__ ScaledWindow scaled(Position j) const {
        const auto offset = static_cast<float>(offsetAt(j) * m_gain);
        const float floor = 2 * m_job.startError * m_job.join.window * squared(offset) + squared(leastBound);
        const float size = __double2float_rd(m_job.columnSizes[j] * m_gain);
        if (!isOrdinary(m_side, j)) {
            return {fmaxf(size, boundsInMask * sqrtf(floor)), 0};
        }
        // The margin is for the masks that the floor has raised, and for the bounds' own part in the sums.
        return {size, sqrtf(1.2F * (static_cast<float>(m_job.columnErrors[j] * m_gain * m_gain) + floor))};
    }

    __device__ void stageWindow(int at) const {
        const Position j = m_first + at;
        const ScaledWindow own = scaled(j);
        const SplitPair terms(at > 0 ? static_cast<float>(m_side.dg[j - 1] * m_gain) : 0,
                              at > 0 ? static_cast<float>(m_side.df[j - 1] * m_gain) : 0);
        auto* steps = reinterpret_cast<unsigned*>(m_words + at);
        steps[0] = steps[2] = terms.high;
        steps[1] = terms.low;
        storeWithLast(steps + 3, at, __float2half_ru(own.bound));
        const float bar = barOf(m_job.join, m_side, j);
        float reached = 1;
#pragma unroll
        for (int k = 0; k < scanKnots; ++k) {
            const float next = k + 1 < scanKnots ? progressTo(k + 1, bar) : 0;
            storeWithLast(steps + 4 * m_layout.shares() + k, at, -__float2half_rd(own.size * (reached - next)));
            reached = next;
        }
    }

    /// How far a bar is on the way to a knot from the one before, from 0 to 1.
    [[nodiscard]] __device__ float progressTo(int knot, float bar) const {
        const float from = m_knots[knot - 1];
        return bar >= m_knots[knot] ? 1 : (bar <= from ? 0 : (bar - from) / (m_knots[knot] - from));
    }

    /// The next step takes away exactly what this one adds.
    __device__ void storeWithLast(unsigned* word, int at, __half value) const {
        auto* halves = reinterpret_cast<__half*>(word);
        halves[0] = value;
        if (at == 0) {
            halves[1] = __half();
        }
        if (at + 1 < m_layout.positions) {
            halves[sizeof(uint4) / sizeof(__half) + 1] = -value;
        }
    }

    __device__ void stageSamples(int at) const {
        const auto pairAt = [&](int t) {
            return SplitPair(static_cast<float>(sampleAt(m_first + at + t) * m_gain),
                             static_cast<float>(sampleAt(m_first + at + t + 1) * m_gain));
        };
        const SplitPair parts[]{pairAt(0), pairAt(2), pairAt(4), pairAt(6)};
        m_words[m_layout.highSamples() + at] = {parts[0].high, parts[1].high, parts[2].high, parts[3].high};
        m_words[m_layout.lowSamples() + at] = {parts[0].low, parts[1].low, parts[2].low, parts[3].low};
    }

    const ScanJob& m_job;
    const WindowView& m_side;
    StagedColumns m_layout;
    Position m_first;
    uint4* m_words;
    double m_origin;
    double m_mean;
    double m_gain = 1;
    float m_knots[scanKnots] = {};
};

} // namespace refrain::kernels::cuda

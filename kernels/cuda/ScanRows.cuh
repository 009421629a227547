// Prepares the scan's runs of rows, as the operands of products.
#pragma once

#include "kernels/cuda/ScanLayout.cuh"

namespace refrain::kernels::cuda {

/// One item is a run. The rounding of loud windows would drown the quiet ones after them, so it is cut where they fall.
struct FindCut {
    WindowView rows;
    const index::ScanRun* runs;
    Position* cuts;

    __device__ void operator()(std::int64_t item) const {
        constexpr double harmlessFall = 16;
        const index::ScanRun run = runs[item];
        double deepest = 1;
        forEachFall(run, [&](Position /*i*/, double fall) { deepest = larger(deepest, fall); });
        Position cut = run.end;
        if (deepest > harmlessFall) {
            // Neither part then falls by more than the root of the whole.
            forEachFall(run, [&](Position i, double fall) { cut = squared(fall) > deepest ? smaller(cut, i) : cut; });
        }
        cuts[item] = cut;
    }

private:
    template <typename Function>
    __device__ void forEachFall(index::ScanRun run, const Function& function) const {
        double peak = 0;
#pragma unroll 8
        for (Position i = run.begin; i < run.end; ++i) {
            peak = larger(peak, extentOf(rows, i));
            function(i, peak * rows.inverseNorm[i]);
        }
    }
};

/// One item is a run.
struct ScaleRun {
    ScanJob job;

    __device__ void operator()(std::int64_t item) const {
        const WindowView& rows = job.join.rows;
        const index::ScanRun run = job.runs[item];
        double peak = 0;
#pragma unroll 8
        for (int step = 0; step < job.runLength; ++step) {
            peak = larger(peak, extentOf(rows, run.begin + step));
        }
        const double gain = job.runGains[item] = gainFor(peak);
        float error = squared(leastBound) + job.startError * squared(rows.norm[run.begin] * gain);
#pragma unroll 4
        for (int step = 0; step < job.runLength; ++step) {
            const Position i = run.begin + step;
            error += step > 0 ? job.stepError * (squared(rows.df[i - 1] * gain) + squared(rows.dg[i - 1] * gain)) : 0;
            const float mask = isOrdinary(rows, i) ? 0 : boundsInMask * sqrtf(error);
            const float size = __double2float_rd(extentOf(rows, i) * gain) + mask;
            error += job.stepError * squared(size);
            // Past its end a run goes on under a mask that is above all its norms.
            job.runRows[item * job.runLength + step] =
                i < run.end ? ScaledWindow{size, isOrdinary(rows, i) ? sqrtf(error) : 0} : ScaledWindow{0x1p15F, 0};
        }
    }
};

/// One item is one thread's part of one step of a sheaf's start: the centred first windows of its runs.
struct StoreRunStarts {
    ScanJob job;

    __device__ void operator()(std::int64_t item) const {
        const auto thread = static_cast<int>(item % scanThreads);
        const auto step = static_cast<int>(item / scanThreads % job.startSteps);
        const std::int64_t sheaf = item / scanThreads / job.startSteps;
        const auto pairAt = [&](int runs, int samples) {
            const std::int64_t run = sheaf * index::runsInSheaf + ScanJob::upperRunOf(thread) + runs;
            NormalisedWindow window(job.join.rows, job.runs[run].begin);
            window.inverseNorm = job.runGains[run];
            const auto sampleAt = [&](int t) { return t < job.join.window ? static_cast<float>(window[t]) : 0; };
            const int t = step * scanDepth + thread % 4 * 2 + samples;
            return SplitPair(sampleAt(t), sampleAt(t + 1));
        };
        const SplitPair parts[]{pairAt(0, 0), pairAt(8, 0), pairAt(0, 8), pairAt(8, 8)};
        uint4* words = job.rowOperands + (sheaf * job.operandsInSheaf() + 2 * step) * scanThreads + thread;
        words[0] = {parts[0].high, parts[1].high, parts[2].high, parts[3].high};
        words[scanThreads] = {parts[0].low, parts[1].low, parts[2].low, parts[3].low};
    }
};

/// One item is one thread's part of one row of a sheaf's runs: the first half of the product's depth for each of its
/// two runs, then their norms, and those times their bars.
struct StoreRunRows {
    ScanJob job;

    __device__ void operator()(std::int64_t item) const {
        const auto thread = static_cast<int>(item % scanThreads);
        const auto step = static_cast<int>(item / scanThreads % job.runLength);
        const std::int64_t sheaf = item / scanThreads / job.runLength;
        const std::int64_t run = sheaf * index::runsInSheaf + ScanJob::upperRunOf(thread);
        const Row upper = rowOf(run, step, thread % 4);
        const Row lower = rowOf(run + 8, step, thread % 4);
        job.rowOperands[(sheaf * job.operandsInSheaf() + 2 * job.startSteps + step) * scanThreads + thread] = {
            upper.word, lower.word, wordOf(upper.norm, lower.norm), wordOf(upper.bar, lower.bar)};
    }

private:
    struct Row {
        unsigned word;
        __half norm;
        __half bar;
    };

    __device__ Row rowOf(std::int64_t run, int step, int part) const {
        const WindowView& rows = job.join.rows;
        const Position i = job.runs[run].begin + step;
        const ScaledWindow* own = job.runRows + run * job.runLength + step;
        const float bar = i < job.runs[run].end ? guarded(barOf(job.join, rows, i)) : highestBar;
        Row row{0, __float2half_rd(own->size), __float2half_rd(own->size * bar)};
        if (part == 3) {
            row.word = wordOf(__float2half_ru(own->bound), __float2half_ru(step > 0 ? own[-1].bound : 0));
        } else if (step > 0) {
            const double gain = job.runGains[run];
            const SplitPair terms(static_cast<float>(rows.df[i - 1] * gain), static_cast<float>(rows.dg[i - 1] * gain));
            row.word = part < 2 ? terms.high : terms.low;
        }
        return row;
    }
};

} // namespace refrain::kernels::cuda

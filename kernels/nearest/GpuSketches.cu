#include "kernels/cuda/ForEach.cuh"
#include "kernels/cuda/GpuStream.cuh"
#include "kernels/nearest/GpuSketches.h"

namespace refrain::kernels::nearest {
namespace {

struct SketchJob {
    Sketcher sketcher;
    const double* sums;
    const std::int32_t* windows;
    const std::int32_t* others;
    int windowCount;
    int otherCount;
    int groupSize;
    int countedGroups;
    int groupsInPart; ///< A few windows fill the GPU by meeting the others in several parts at once.
    Meetings* found;  ///< For each part, those of all windows.
};

struct alignas(16) StagedSketch : Sketch {};

/// A thread has a window, and sketches one of each group for its whole block.
__global__ __launch_bounds__(largestGroup) void compareKernel(const __grid_constant__ SketchJob job) {
    __shared__ uint4 staged[largestGroup * sizeof(StagedSketch) / sizeof(uint4)];
    auto* others = reinterpret_cast<StagedSketch*>(staged);
    const auto thread = static_cast<int>(threadIdx.x);
    const int window = static_cast<int>(blockIdx.x) * largestGroup + thread;
    Sketch own = job.sketcher(job.sums, job.windows[min(window, job.windowCount - 1)]);
    for (float& point : own.shape) {
        point *= -2;
    }
    Meetings met;
    const int firstGroup = static_cast<int>(blockIdx.y) * job.groupsInPart;
    for (int group = firstGroup; group < firstGroup + job.groupsInPart && group * job.groupSize < job.otherCount;
         ++group) {
        const int count = min(job.groupSize, job.otherCount - group * job.groupSize);
        __syncthreads();
        if (thread < count) {
            others[thread] = {job.sketcher(job.sums, job.others[group * job.groupSize + thread])};
        }
        __syncthreads();
        std::int32_t keys[]{noKey, noKey};
#pragma unroll 4
        for (int number = 0; number < count; ++number) {
            const StagedSketch other = others[number];
            float squares = own.norm + other.norm;
#pragma unroll
            for (int point = 0; point < maxPoints; ++point) {
                squares = fmaf(own.shape[point], other.shape[point], squares);
            }
            const float rise = own.level - other.level;
            const float more = own.size * own.norm - other.size * other.norm;
            const float plain = fmaf(own.size * other.size, squares, fmaf(own.size - other.size, more, rise * rise));
            if (abs(own.start - other.start) >= job.sketcher.length) {
                keys[0] = min(keys[0], (__float_as_int(squares) & distanceBits) | number);
                keys[1] = min(keys[1], (__float_as_int(plain) & distanceBits) | number);
            }
        }
#pragma unroll
        for (int metric = 0; metric < 2; ++metric) {
            const std::int32_t key = keys[metric];
            met[metric].take(__int_as_float(max(key, 0) & distanceBits), // noKey reads as NaN.
                             key == noKey ? -1 : others[key & ~distanceBits].start, group < job.countedGroups,
                             job.sketcher);
        }
    }
    if (window < job.windowCount) {
        job.found[std::int64_t{blockIdx.y} * job.windowCount + window] = met;
    }
}

/// One item is a window. The first part has all the counted groups, and takes in the other parts.
struct JoinParts {
    SketchJob job;
    int parts;

    __device__ void operator()(std::int64_t window) const {
        for (std::int64_t part = 1; part < parts; ++part) {
            for (int metric = 0; metric < 2; ++metric) {
                const Met other = job.found[part * job.windowCount + window][metric];
                job.found[window][metric].take(other.squares, other.start, false, job.sketcher);
            }
        }
    }
};

class CudaSketches final : public GpuSketches {
public:
    CudaSketches(const Sketcher& sketcher, std::span<const double> sums, const Device& device)
        : m_gpu(device.ordinal), m_memory(m_gpu), m_sketcher(sketcher), m_sums(send(m_memory, sums)),
          m_usefulBlocks(8 * device.cores) {}

    void compare(const Comparison& comparison, std::span<Meetings> found) override {
        const auto partsOf = [](int count, int size) { return (count + size - 1) / size; };
        const auto windows = static_cast<int>(comparison.windows.size());
        const auto others = static_cast<int>(comparison.others.size());
        const int blocks = partsOf(windows, largestGroup);
        const int groups = partsOf(others, comparison.groupSize);
        const int groupsInPart = std::max(partsOf(groups, partsOf(m_usefulBlocks, blocks)), comparison.countedGroups);
        const int parts = partsOf(groups, groupsInPart);
        cuda::GpuStream::Scratch scratch(m_gpu);
        const SketchJob job{m_sketcher,
                            m_sums,
                            send(scratch, comparison.windows),
                            send(scratch, comparison.others),
                            windows,
                            others,
                            comparison.groupSize,
                            comparison.countedGroups,
                            groupsInPart,
                            scratch.allocate<Meetings>(std::int64_t{parts} * windows)};
        compareKernel<<<dim3(blocks, parts), largestGroup, 0, m_gpu.get()>>>(job);
        cuda::checkLaunch("matching windows");
        cuda::launchForEach(m_gpu.get(), {0, windows}, JoinParts{job, parts});
        m_gpu.download(job.found, found);
    }

private:
    template <typename T>
    const T* send(cuda::GpuStream::Scratch& memory, std::span<const T> values) {
        T* sent = memory.allocate<T>(std::ssize(values));
        m_gpu.upload(values, sent);
        return sent;
    }

    cuda::GpuStream m_gpu;
    cuda::GpuStream::Scratch m_memory;
    Sketcher m_sketcher;
    const double* m_sums;
    int m_usefulBlocks;
};

} // namespace

std::unique_ptr<GpuSketches> openGpuSketches(const Sketcher& sketcher, std::span<const double> sums,
                                             const Device& device) {
    return std::make_unique<CudaSketches>(sketcher, sums, device);
}

} // namespace refrain::kernels::nearest

// A row of Variants.cmake, with the functions that launch its kernels.
#pragma once

#include "kernels/api/Variant.h"
#include "kernels/common/JoinView.h"
#include "kernels/common/Tiling.h"
#include "kernels/index/IndexView.h"
#include "kernels/index/Scanner.h"

#include <cuda_runtime_api.h>

#include <memory>
#include <span>

namespace refrain::kernels::cuda {

class GpuStream;
struct IndexJob;
struct ScanSetup;
struct SieveJob;

struct Launch {
    int threadsPerBlock = 0;
    int multiprocessors = 0;
    cudaStream_t stream = nullptr;
};

struct GpuVariant {
    Variant variant;
    int tilesPerMultiprocessor = 0; ///< That run at once, at the default block size.
    /// The diagonal families. `tiles` is on the device.
    int (*walkWidth)(int threadsPerBlock) = nullptr;
    void (*walk)(const JoinView& join, const Tile* tiles, int count, const Launch& launch) = nullptr;
    /// The sieve: screens the job's tiles and refines the hits.
    void (*sieve)(const SieveJob& job, const Launch& launch) = nullptr;
    /// The index. A tile is one part of the matching for eight queries.
    int mostAxes = 0;
    void (*match)(const IndexJob& job, index::Matching matching, Range tiles, const Launch& launch) = nullptr;
    void (*search)(const IndexJob& job, const index::SearchBatch& batch, const Launch& launch) = nullptr;
    /// The scan. Null for a window that is too long.
    std::unique_ptr<index::Scanner> (*openScan)(GpuStream& gpu, const ScanSetup& setup) = nullptr;
};

std::span<const GpuVariant> gpuVariants();

/// Walks the segments that a screen has listed.
void followSegments(const SieveJob& job, const Launch& launch);

} // namespace refrain::kernels::cuda

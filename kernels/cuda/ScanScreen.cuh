// The scan's kernel. Four warps keep a block of columns in shared memory, and run it against a few sheaves of rows.
#pragma once

#include "kernels/cuda/ScanColumns.cuh"

#include <cuda_pipeline.h>

namespace refrain::kernels::cuda {

/// A thread's row operands, in order. They come through shared memory, since the sums leave no registers to wait in.
class OperandStream {
public:
    static constexpr unsigned depth = 8;

    __device__ __forceinline__ explicit OperandStream(const uint4* first) : m_next(first + threadIdx.x) {
#pragma unroll
        for (unsigned slot = 0; slot + 1 < depth; ++slot) {
            fetch(slot);
        }
    }

    __device__ __forceinline__ ~OperandStream() { __pipeline_wait_prior(0); }

    __device__ __forceinline__ uint4 take() {
        fetch((m_taken + depth - 1) % depth);
        __pipeline_wait_prior(depth - 1);
        return wordIn(m_taken++ % depth);
    }

private:
    static __device__ __forceinline__ uint4& wordIn(unsigned slot) {
        __shared__ uint4 ring[depth][scanThreads];
        return ring[slot][threadIdx.x];
    }

    __device__ __forceinline__ void fetch(unsigned slot) {
        __pipeline_memcpy_async(&wordIn(slot), m_next, sizeof(uint4));
        __pipeline_commit();
        m_next += scanThreads;
    }

    const uint4* m_next;
    unsigned m_taken = 0;
};

class ScanTile {
public:
    __device__ __forceinline__ ScanTile(const ScanJob& job, int sheaf, Position firstColumn, const uint4* words)
        : m_job(job), m_sheaf(sheaf), m_firstColumn(firstColumn), m_words(words),
          m_operands(job.rowOperands + std::int64_t{sheaf} * job.operandsInSheaf() * scanThreads) {}

    __device__ __forceinline__ void run(__half2 knot) {
        start();
        mma::SharedMatrix columns(m_words, StagedColumns(m_job).shares() * sizeof(uint4), 8 * sizeof(uint4));
        uint4 rows = m_operands.take();
#pragma unroll 1
        for (int row = 0; row < m_job.runLength; row += scanSegmentRows) {
#pragma unroll 1
            for (int left = scanSegmentRows; left > 0; left -= 2) {
#pragma unroll
                for (int twice = 0; twice < 2; ++twice) {
                    beginStep(rows, knot, columns);
                    rows = m_operands.take();
                    columns = columns.movedBy(sizeof(uint4));
                    mma::awaitCommittedProducts(m_sums);
                    markHits();
                }
            }
            list(row);
        }
    }

private:
    using Product = mma::GroupF16M64N256K16F32;
    static constexpr int markWords = index::columnsInBlock / 2 / 32;

    /// The rows are centred, so the columns need not be.
    __device__ __forceinline__ void start() {
        const StagedColumns layout(m_job);
        mma::SharedMatrix high(m_words + layout.highSamples(), 8 * sizeof(uint4), 8 * sizeof(uint4));
#pragma unroll 1
        for (int step = 0; step < m_job.startSteps; ++step) {
            const auto highRows = sameBits<Product::A>(m_operands.take());
            const auto lowRows = sameBits<Product::A>(m_operands.take());
            mma::beginGroupProducts(m_sums);
            Product::multiplyAdd(m_sums[0], lowRows, high);
            Product::multiplyAdd(m_sums[0], highRows, high.movedBy(layout.samples * sizeof(uint4)));
            Product::multiplyAdd(m_sums[0], highRows, high);
            mma::awaitGroupProducts(m_sums);
            high = high.movedBy(scanDepth * sizeof(uint4));
        }
    }

    __device__ __forceinline__ void beginStep(const uint4& rows, __half2 knot, mma::SharedMatrix columns) {
        const __half2 norms = reinterpret_cast<const __half2&>(rows.z);
        const __half2 lesser = __hmin2(reinterpret_cast<const __half2&>(rows.w), __hmul2(norms, knot));
        const auto least = reinterpret_cast<const unsigned&>(lesser);
        const Product::A operand{rows.x, rows.y, __byte_perm(least, m_lastLeast, 0x5410),
                                 __byte_perm(least, m_lastLeast, 0x7632)};
        m_lastLeast = least;
        mma::beginGroupProducts(m_sums);
        Product::multiplyAdd(m_sums[0], operand, columns);
        mma::commitGroupProducts();
    }

    [[nodiscard]] __device__ __forceinline__ int bitsOf(int word, int bit) const {
        return __float_as_int(m_sums[0].registers[32 * word + bit]);
    }

    __device__ __forceinline__ void markHits() {
        int misses[markWords];
        int allMisses = -1;
#pragma unroll
        for (int word = 0; word < markWords; ++word) {
            misses[word] = bitsOf(word, 0) & bitsOf(word, 1);
#pragma unroll
            for (int bit = 2; bit < 32; bit += 2) {
                // In PTX, because the compiler would take the values one at a time.
                asm("lop3.b32 %0, %0, %1, %2, 0x80;"
                    : "+r"(misses[word])
                    : "r"(bitsOf(word, bit)), "r"(bitsOf(word, bit + 1)));
            }
            allMisses &= misses[word];
        }
        if (!__any_sync(wholeWarp, allMisses >= 0)) {
            return;
        }
#pragma unroll
        for (int word = 0; word < markWords; ++word) {
            if (__any_sync(wholeWarp, misses[word] >= 0)) {
                unsigned low = 0;
                unsigned high = 0;
#pragma unroll
                for (int bit = 15; bit >= 0; --bit) {
                    low = __funnelshift_l(bitsOf(word, bit), low, 1);
                    high = __funnelshift_l(bitsOf(word, bit + 16), high, 1);
                }
                m_marks[word] |= ~(high << 16U | low);
            }
        }
    }

    /// Calls `function(word, bit, segment)` for each marked diagonal of the stretch that starts `row` into the runs.
    template <typename Function>
    __device__ __forceinline__ void forEachMark(int row, const Function& function) const {
        const index::ScanRun* runs = m_job.runs + m_sheaf * index::runsInSheaf + ScanJob::upperRunOf(threadIdx.x);
#pragma unroll
        for (int word = 0; word < markWords; ++word) {
#pragma unroll 1
            for (unsigned left = m_marks[word]; left != 0; left &= left - 1) {
                const int bit = __ffs(left) - 1;
                const int column = 64 * word + bit / 4 * 8 + threadIdx.x % 4 * 2 + bit % 2;
                function(
                    word, bit,
                    Segment{__ldg(&runs[bit / 2 % 2 * 8].begin) + row, m_firstColumn + column + row, scanSegmentRows});
            }
        }
    }

    /// The claims go on when the queue is full, so the host learns how much room the tiles need.
    __device__ __forceinline__ void list(int row) {
        unsigned count = 0;
        forEachMark(row, [&](int word, int bit, const Segment& segment) {
            const bool counts = m_job.join.exclusion.allows(segment.row, segment.column);
            count += counts ? 1 : 0;
            m_marks[word] ^= counts ? 0 : 1U << bit;
        });
        if (count > 0) {
            unsigned long long next = atomicAdd(&m_job.tally->hits, count);
            forEachMark(row, [&](int word, int /*bit*/, const Segment& segment) {
                if (next < m_job.capacity) {
                    m_job.segments[next++] = segment;
                }
                m_marks[word] = 0;
            });
        }
        __syncwarp();
    }

    const ScanJob& m_job;
    int m_sheaf;
    Position m_firstColumn;
    const uint4* m_words;
    OperandStream m_operands;
    Product::Sum m_sums[1] = {};
    unsigned m_lastLeast = 0;
    unsigned m_marks[markWords] = {};
};

/// Each block of columns has `parts` blocks of threads, which share the turns. The last columns come first, since in a
/// self-join they have the most tiles.
template <int ResidentGroups>
__global__ __launch_bounds__(scanThreads, ResidentGroups) void scanKernel(const __grid_constant__ ScanJob job,
                                                                          int firstTurn, int endTurn, int parts) {
    extern __shared__ uint4 sharedMemory[];
    const int block = job.blockCount - 1 - static_cast<int>(blockIdx.x) / parts;
    const auto nextNeeded = [&](int turn) {
        for (; turn < endTurn; turn += parts) {
            const Range skipped = job.skipped[job.turns.sheafOf(block, turn)];
            if (block < skipped.begin || block >= skipped.end) {
                break;
            }
        }
        return turn;
    };
    int turn = nextNeeded(firstTurn + static_cast<int>(blockIdx.x) % parts);
    if (turn >= endTurn) {
        return;
    }
    const __half2 knot = ColumnStager(job, job.blocks[block], sharedMemory).stage();
    for (; turn < endTurn; turn = nextNeeded(turn + parts)) {
        ScanTile(job, job.turns.sheafOf(block, turn), job.blocks[block], sharedMemory).run(knot);
    }
}

} // namespace refrain::kernels::cuda

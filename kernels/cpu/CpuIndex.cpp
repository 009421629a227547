#include "kernels/cpu/CpuIndex.h"

#include "kernels/cpu/IndexKernels.h"
#include "kernels/index/BasicIndex.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

namespace refrain::kernels::cpu {
namespace {

using index::Entry;

struct alignas(64) CacheLine {
    std::array<std::int32_t, 16> words;
};

/// std::nth_element by key, without its mispredicted branches: each pass parts the keys at the median of a sample.
void selectByKey(std::span<Entry> entries, std::size_t nth) {
    constexpr std::size_t samples = 7;
    while (entries.size() > 16) {
        std::array<Entry, samples> sample{};
        for (std::size_t at = 0; at < samples; ++at) {
            sample[at] = entries[entries.size() * (2 * at + 1) / (2 * samples)];
        }
        // The entries all differ, so the one of this rank has at least one below it.
        const std::size_t rank = std::clamp<std::size_t>(nth * samples / entries.size(), 1, samples - 2);
        const Entry pivot = *std::ranges::find_if(sample, [&](Entry candidate) {
            return std::ranges::count_if(sample, [=](Entry other) { return other < candidate; }) ==
                   static_cast<std::ptrdiff_t>(rank);
        });
        std::size_t below = 0;
        for (Entry& entry : entries) {
            const Entry moved = std::exchange(entry, entries[below]);
            entries[below] = moved;
            below += moved < pivot ? 1 : 0;
        }
        entries = nth < below ? entries.first(below) : entries.subspan(below);
        nth -= nth < below ? 0 : below;
    }
    std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(nth));
}

class CpuIndex final : public index::BasicIndex<CpuPlatform, projectedLanes> {
public:
    CpuIndex(CpuPlatform& cpu, const JoinView& join, const Variant& variant, int largestGroup)
        : BasicIndex(cpu, join, variant.leafSize, 1024), m_kernels(indexKernelsFor(variant.instructionSet)) {
        m_traits.mostAxes = index::mostAxes;
        // The larger the groups, the less often a leaf comes from memory. But each thread needs many.
        m_traits.groupSize =
            std::clamp(static_cast<int>(std::bit_floor(static_cast<unsigned>(join.rows.count / (32 * cpu.threads())))),
                       256, largestGroup);
        m_traits.fewestGroups = 2 * cpu.threads();
        m_traits.boxCost = 2;
        m_traits.laterStageCost = 38;
        m_traits.blockCost = 700;
        m_traits.scanCost = 56;
        m_traits.directSumCost = 500 + 2.0 * join.window;
    }

    [[nodiscard]] const index::IndexTraits& traits() const override { return m_traits; }

    /// A draft of a long series never holds all the blocks: fresh memory costs more than laying them out again.
    void match(index::Matching matching) override {
        const std::int64_t queries = view().queryCount;
        const std::int64_t blocksInItem = 8 * std::int64_t{matching.parts} * matching.blocksInPart + 128;
        const bool holdsAll = m_blocks != nullptr || 2 * blocksInItem * platform().threads() > view().blocks();
        const std::int64_t items = std::min(queries / 64 + 1, view().blocks() / (holdsAll ? 16 : blocksInItem) + 1);
        const std::int32_t* all = holdsAll && queries > 0 ? allBlocks() : nullptr;
        std::vector<std::vector<CacheLine>> buffers(platform().threads());
        platform().forEachOnThreads(queries > 0 ? items : 0, [&](std::int64_t item, int thread) {
            const Range some{queries * item / items, queries * (item + 1) / items};
            IndexJob job{view(), all, 0, m_traits.groupSize, platform().stopToken()};
            if (!holdsAll) {
                job.firstBlock = matching.blocksOf(view(), view().homeOf(some.begin), 0).begin;
                const Range slots{job.firstBlock * index::blockPoints,
                                  matching.blocksOf(view(), view().homeOf(some.end - 1), matching.parts - 1).end *
                                      index::blockPoints};
                const std::size_t lines = slots.size() * indexWordsPerPoint(view().axes) / CacheLine().words.size();
                buffers[thread].resize(std::max(buffers[thread].size(), lines));
                auto* own = reinterpret_cast<std::int32_t*>(buffers[thread].data());
                m_kernels.layOut(view(), slots, own);
                job.blocks = own;
            }
            m_kernels.match(job, matching, some);
        });
    }

    index::SearchTally search(const index::SearchBatch& batch) override {
        const IndexJob job{view(), allBlocks(), 0, m_traits.groupSize, platform().stopToken()};
        std::vector<index::SearchTally> tallies(batch.groupCount());
        platform().forEachOnThreads(batch.groupCount(), [&](std::int64_t item, int /*thread*/) {
            tallies[item] = m_kernels.search(job, batch, item);
        });
        return std::accumulate(tallies.begin(), tallies.end(), index::SearchTally(),
                               [](const index::SearchTally& a, const index::SearchTally& b) {
                                   return index::SearchTally{a.boxTests + b.boxTests,     a.blockLoads + b.blockLoads,
                                                             a.scans + b.scans,           a.laterStages + b.laterStages,
                                                             a.directSums + b.directSums, a.isCutShort || b.isCutShort};
                               });
    }

private:
    void project(const index::Projection<projectedLanes>& projection) override {
        platform().forEachOnThreads(projection.items(),
                                    [&](std::int64_t item, int /*thread*/) { m_kernels.project(projection, item); });
    }

    void sort(std::span<Entry> entries, std::uint32_t largestKey) override {
        std::vector<Position> starts(largestKey + 2);
        const std::vector<Entry> unsorted(entries.begin(), entries.end());
        for (const Entry entry : unsorted) {
            ++starts[distancePart(entry) + 1];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (const Entry entry : unsorted) {
            entries[starts[distancePart(entry)]++] = entry;
        }
    }

    void part(std::span<Entry> entries, std::int64_t runLength, int /*keyBits*/) override {
        const std::int64_t half = runLength / 2;
        const std::int64_t runs = (std::ssize(entries) + half - 1) / runLength;
        const std::int64_t runsAtOnce = 16384 / runLength + 1;
        platform().forEachOnThreads((runs + runsAtOnce - 1) / runsAtOnce, [&](std::int64_t item, int /*thread*/) {
            for (std::int64_t run = item * runsAtOnce; run < std::min(runs, (item + 1) * runsAtOnce); ++run) {
                const std::span<Entry> rest = entries.subspan(run * runLength);
                selectByKey(rest.first(std::min(std::ssize(rest), runLength)), half);
            }
        });
    }

    const std::int32_t* allBlocks() {
        if (m_blocks == nullptr) {
            const Range slots{0, std::int64_t{view().blocks()} * index::blockPoints};
            const std::int64_t words = indexWordsPerPoint(view().axes);
            auto* blocks = allocate<std::int32_t>(slots.end * words);
            platform().forEachPart(slots, view().axes,
                                   [&](Range some) { m_kernels.layOut(view(), some, blocks + some.begin * words); });
            m_blocks = blocks;
        }
        return m_blocks;
    }

    IndexKernels m_kernels;
    index::IndexTraits m_traits;
    std::int32_t* m_blocks = nullptr;
};

} // namespace

std::unique_ptr<index::IndexExecutor> makeIndex(CpuPlatform& platform, const JoinView& join, const Variant& variant,
                                                int largestGroup) {
    return std::make_unique<CpuIndex>(platform, join, variant, largestGroup);
}

} // namespace refrain::kernels::cpu

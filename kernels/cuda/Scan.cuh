// The scan's variant: it screens the pairs in growing rounds, and follows the stretches of diagonal that had a hit.
#pragma once

#include "kernels/common/WindowPreparation.h"
#include "kernels/cuda/ForEach.cuh"
#include "kernels/cuda/GpuStream.cuh"
#include "kernels/cuda/GpuVariant.h"
#include "kernels/cuda/ScanRows.cuh"
#include "kernels/cuda/ScanScreen.cuh"
#include "kernels/cuda/ScanSetup.h"
#include "kernels/cuda/SieveSegments.cuh"

#include <limits>
#include <numeric>
#include <optional>

namespace refrain::kernels::cuda {

struct FlagExtremeWindow {
    WindowView side;
    int* flag;

    __device__ void operator()(std::int64_t p) const {
        if (side.isExtreme(static_cast<Position>(p))) {
            *flag = 1;
        }
    }
};

template <int ResidentGroups>
class Scan final : public index::Scanner {
public:
    static GpuVariant describe(const char* id) {
        return {.variant = {.id = id,
                            .family = Family::Index,
                            .device = DeviceKind::Gpu,
                            .operands = OperandFormat::SplitHalf,
                            .blockSizes = {scanThreads},
                            .groupWarps = mma::groupWarps},
                .openScan = [](GpuStream& gpu, const ScanSetup& setup) -> std::unique_ptr<index::Scanner> {
                    return setup.join.window <= longestWindow ? std::make_unique<Scan>(gpu, setup) : nullptr;
                }};
    }

    Scan(GpuStream& gpu, const ScanSetup& setup)
        : m_gpu(gpu), m_scratch(gpu), m_setup(setup), m_pace(setup.traits.pace(16)),
          // Long runs repay their start; short ones carry less of a spike's rounding into what follows it.
          m_request{setup.rowKinds, setup.columnKinds, setup.join.exclusion, setup.join.window < 256 ? 64 : 128,
                    setup.join.columns.ledger.best != nullptr},
          m_rows{0, setup.join.rows.count}, m_plan(m_request, m_rows, 0) {
        m_job.join = setup.join;
        m_job.runLength = m_request.runLength;
        m_job.startSteps = (setup.join.window + scanDepth - 1) / scanDepth;
        m_job.stepError = setup.epsilon;
        m_job.startError = 0.35F * m_job.stepError * static_cast<float>(3 * m_job.startSteps + 4);
        m_job.capacity = static_cast<unsigned>(setup.traits.queueRecords);
    }

    [[nodiscard]] double leastCost() const override {
        constexpr double costOfStep = 0.09 * index::runsInSheaf * index::columnsInBlock;
        return costOfStep * (m_job.runLength + 1.5 * m_job.startSteps + 4) * static_cast<double>(m_plan.tiles());
    }

    [[nodiscard]] double sampledHitCost() override {
        if (!prepare()) {
            return std::numeric_limits<double>::infinity();
        }
        const int last = m_job.turns.sheaves;
        const double hits = m_plan.tiles() > 0 ? static_cast<double>(screen({last - 1, last})) * last : 0;
        return hitCost() * hits;
    }

    bool settle(Range rows, double budget, const std::function<void(double)>& onShare) override {
        m_scanned = {rows.begin == m_scanned.end ? m_scanned.begin : rows.begin, rows.begin};
        if (rows != m_rows || m_scanned.begin != 0) {
            m_plan = index::ScanPlan(m_request, m_rows = rows, m_scanned.begin);
            m_planScratch.reset();
        }
        if (!prepare()) {
            return false;
        }
        const std::int64_t turns = m_plan.tiles() > 0 ? m_job.turns.sheaves : 0;
        const double costOfTurn = leastCost() / m_job.turns.sheaves;
        double fitting = 1;
        for (Range done; done.end < turns;) {
            throwIfStopped(m_setup.stop);
            const double wanted = std::min(fitting, m_pace.batch() / costOfTurn);
            const Range round{done.end,
                              std::min(done.end + std::max<std::int64_t>(static_cast<std::int64_t>(wanted), 1), turns)};
            const std::uint64_t hits = runRound(round, costOfTurn);
            const bool overflowed = hits > m_job.capacity;
            if (m_spent > budget || (overflowed && round.size() == 1)) {
                return false;
            }
            done.end = overflowed ? done.end : round.end;
            fitting =
                std::min(2 * static_cast<double>(done.end),
                         0.8 * m_job.capacity * static_cast<double>(round.size()) / static_cast<double>(hits + 1));
            onShare(static_cast<double>(done.end) / static_cast<double>(turns));
        }
        m_scanned.end = rows.end;
        return true;
    }

    [[nodiscard]] PathCounts paths() const override { return m_paths; }

private:
    static constexpr int longestWindow = 1024;

    [[nodiscard]] double hitCost() const {
        // A lone segment takes twice as long as one of a streak.
        return 2 * m_setup.traits.followedPairCost * scanSegmentRows +
               m_setup.traits.directSampleCost * m_job.join.window;
    }

    [[nodiscard]] Launch launch() const { return {scanThreads, m_setup.multiprocessors, m_gpu.get()}; }

    template <typename Function>
    void forEach(Range range, const Function& function) {
        launchForEach(m_gpu.get(), range, function);
    }

    /// The windows that tiles, which overhang both ends, or their bounds may read.
    [[nodiscard]] Range reachedOf(const WindowView& side) const {
        return {-2 * m_job.runLength, std::int64_t{side.count} + index::columnsInBlock + m_job.runLength + 1};
    }

    /// False if a window does not fit the series' unit, which the steps cannot cross.
    bool prepare() {
        if (m_job.tally == nullptr) {
            m_job.tally = m_scratch.allocate<SieveTally>(1);
            m_job.segments = m_scratch.allocate<Segment>(m_job.capacity);
            m_fits = !hasExtremeWindows();
            boundColumns();
        }
        if (m_fits && !m_planScratch && m_plan.tiles() > 0) {
            m_planScratch.emplace(m_gpu);
            cutRuns();
            sendPlan();
        }
        return m_fits;
    }

    bool hasExtremeWindows() {
        int any = 0;
        int* flag = m_scratch.allocate<int>(1);
        m_gpu.upload(std::span<const int>(&any, 1), flag);
        for (const WindowView& side : {m_job.join.rows, m_job.join.columns}) {
            forEach(reachedOf(side), FlagExtremeWindow{side, flag});
        }
        m_gpu.download(flag, std::span(&any, 1));
        return any != 0;
    }

    void boundColumns() {
        const Range all = reachedOf(m_job.join.columns);
        const Range bounded{-m_job.runLength, all.end};
        m_job.columnSizes = allocateOver<double>(m_scratch, all);
        m_job.columnErrors = allocateOver<double>(m_scratch, all);
        for (const Range sized : {all, bounded}) {
            forEach(sized, StoreColumnSizes{m_job, sized == bounded});
            forEach(bounded, StoreColumnErrors{m_job});
        }
    }

    /// With room for `count` in all.
    template <typename T>
    T* send(std::span<const T> values, std::int64_t count = 0) {
        T* sent = m_planScratch->allocate<T>(std::max(std::ssize(values), count));
        m_gpu.upload(values, sent);
        return sent;
    }

    void cutRuns() {
        std::vector<Position> cuts(m_plan.runs().size());
        auto* found = m_planScratch->allocate<Position>(std::ssize(cuts));
        forEach({0, std::ssize(cuts)}, FindCut{m_job.join.rows, send(m_plan.runs()), found});
        m_gpu.download(found, std::span(cuts));
        m_plan.cutRuns(cuts);
    }

    void sendPlan() {
        const auto sheaves = static_cast<int>(m_plan.skipped().size());
        m_job.turns = {sheaves, static_cast<int>(0.618 * sheaves) + 1};
        while (std::gcd(m_job.turns.step, sheaves) > 1) {
            ++m_job.turns.step;
        }
        const std::int64_t runs = std::int64_t{index::runsInSheaf} * sheaves;
        index::ScanRun* sent = send(m_plan.runs(), runs);
        // The last sheaf is filled up with empty runs, before the series.
        const Position outside = -m_job.runLength;
        forEach({std::ssize(m_plan.runs()), runs}, steps::Fill<index::ScanRun>{sent, {outside, outside}});
        m_job.runs = sent;
        m_job.blocks = send(m_plan.blocks());
        m_job.skipped = send(m_plan.skipped());
        m_job.blockCount = static_cast<int>(m_plan.blocks().size());
        m_job.runGains = m_planScratch->allocate<double>(runs);
        m_job.runRows = m_planScratch->allocate<ScaledWindow>(runs * m_job.runLength);
        const std::int64_t operands = std::int64_t{sheaves} * m_job.operandsInSheaf() * scanThreads;
        const Range readAhead{operands, operands + OperandStream::depth * scanThreads};
        m_job.rowOperands = m_planScratch->allocate<uint4>(readAhead.end);
        forEach(readAhead, steps::Fill<uint4>{m_job.rowOperands});
        forEach({0, runs}, ScaleRun{m_job});
        forEach({0, std::int64_t{sheaves} * m_job.startSteps * scanThreads}, StoreRunStarts{m_job});
    }

    /// Lists the segments of those turns, and returns how many there are. The queue may not hold them all.
    std::uint64_t screen(Range turns) {
        constexpr int turnsInBlock = 8;
        forEach({0, std::int64_t{m_job.turns.sheaves} * m_job.runLength * scanThreads}, StoreRunRows{m_job});
        check(cudaMemsetAsync(m_job.tally, 0, sizeof(SieveTally), m_gpu.get()), "starting the scan");
        const auto parts = static_cast<int>((turns.size() + turnsInBlock - 1) / turnsInBlock);
        const std::size_t bytes = StagedColumns(m_job).words() * sizeof(uint4);
        check(cudaFuncSetAttribute(scanKernel<ResidentGroups>, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10),
              "starting the scan");
        scanKernel<ResidentGroups><<<m_job.blockCount * parts, scanThreads, bytes, m_gpu.get()>>>(
            m_job, static_cast<int>(turns.begin), static_cast<int>(turns.end), parts);
        checkLaunch("starting the scan");
        SieveTally tally{};
        m_gpu.download(m_job.tally, std::span(&tally, 1));
        return tally.hits;
    }

    std::uint64_t runRound(Range turns, double costOfTurn) {
        const double cost = costOfTurn * static_cast<double>(turns.size());
        std::uint64_t hits = 0;
        m_pace.time(cost, [&] {
            hits = screen(turns);
            const auto listed = static_cast<unsigned>(std::min<std::uint64_t>(hits, m_job.capacity));
            m_gpu.upload(std::span(&listed, 1), &m_job.tally->claimed);
            SieveJob listing;
            listing.join = m_job.join;
            listing.queue.capacity = m_job.capacity;
            listing.segments = m_job.segments;
            listing.tally = m_job.tally;
            followSegments(listing, launch());
            m_paths.screenHits += listed;
        });
        m_spent += cost + hitCost() * static_cast<double>(hits);
        return hits;
    }

    GpuStream& m_gpu;
    GpuStream::Scratch m_scratch;
    std::optional<GpuStream::Scratch> m_planScratch; ///< Once the plan is on the device.
    ScanSetup m_setup;
    Pace m_pace;
    index::ScanRequest m_request;
    Range m_rows; ///< Those of the plan.
    Range m_scanned;
    index::ScanPlan m_plan;
    ScanJob m_job;
    bool m_fits = false;
    double m_spent = 0;
    PathCounts m_paths;
};

} // namespace refrain::kernels::cuda

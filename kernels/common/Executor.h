// What a device does for the JoinDriver. The driver decides which pairs take which path; an executor only runs tiles.
#pragma once

#include "kernels/api/Profile.h"
#include "kernels/common/JoinShape.h"
#include "kernels/common/Pace.h"
#include "kernels/common/Screen.h"
#include "kernels/common/SeriesSurvey.h"
#include "kernels/common/Tiling.h"
#include "kernels/index/IndexExecutor.h"
#include "kernels/index/Scanner.h"

#include <memory>
#include <span>
#include <vector>

namespace refrain::kernels {

/// Shapes and costs. A cost is a time, in units of one pair on the same device's diagonal kernel.
struct ExecutorTraits {
    int walkWidth = 0;
    int screenWidth = 0;
    int screenStagger = 0;
    std::int64_t parallelWalks = 1;   ///< Enough tiles to keep the device busy.
    std::int64_t parallelScreens = 1; ///< The tiles that the device screens at once.
    std::int64_t firstBatchPairs = 0; ///< Takes well under 200 ms on the slowest device of the kind.
    std::int64_t queueRecords = 0;    ///< Hits that one call of screen() can hold; 0 when there is no queue.
    double startCost = 1;             ///< Of one sample of a run's starting product, in rows of the run.
    double walkedPairsPerSecond = 0;  ///< Roughly.
    double draftCost = 0;             ///< Of building the index and drafting, for each window.
    double leastDraftCost = 0;
    double screenPairCost = 0;
    double hitCost = 0;
    double directSampleCost = 0;
    double settleCost = 0;           ///< Of entering the pairs over two cores, once their sum is known.
    double followedPairCost = 0;     ///< 0 where HitHandling::Follow is not offered.
    int shortestWalkDivisor = 2;     ///< When there are too few tiles, a walk is still this part of a window tall.
    bool thinsColumns = false;       ///< Whether Strictness::columnsApart is heeded.
    bool needsShortLaunches = false; ///< Measured time then comes before keeping the device full.

    /// For work whose first batch is `times` firstBatchPairs.
    [[nodiscard]] Pace pace(double times) const {
        const double first = times * static_cast<double>(firstBatchPairs);
        return needsShortLaunches ? Pace(first / 16, first / 4096) : Pace(first);
    }

    [[nodiscard]] double directSumCost(int window) const { return directSampleCost * window + settleCost; }
};

/// What preparing the screen found.
struct ScreenCoverage {
    int runLength = 0;              ///< The bounds hold for tiles of at most this many rows.
    std::vector<Range> leftOutRows; ///< Windows that the screen ignores: the diagonal kernel must take their pairs.
    std::vector<Range> leftOutColumns;
};

struct ScreenOutcome {
    std::vector<Tile> unfinished; ///< What is left of the tiles that flooded or found the queue full.
    std::int64_t hits = 0;
    std::int64_t directSums = 0;
    std::int64_t followedPairs = 0;
    double worstBoundUse = 0;
    std::int64_t queueRecordsUsed = 0;
};

enum class Orientation { Normal, Transposed };

/// Every call but answer(false) may throw Interrupted.
class Executor {
public:
    virtual ~Executor() = default;

    [[nodiscard]] virtual const ExecutorTraits& traits() const = 0;

    /// In a self-join `columns` is the same object as `rows`.
    virtual void prepareWindows(const JoinShape& shape, const SeriesSurvey& rows, const SeriesSurvey& columns) = 0;
    virtual ScreenCoverage prepareScreen(const SeriesSurvey& rows, const SeriesSurvey& columns) = 0;
    virtual void guess(int perWindow) = 0;

    /// After prepareWindows(). It must not outlive the executor.
    virtual std::unique_ptr<index::IndexExecutor> openIndex(const Variant& variant, int blockSize) = 0;

    /// Likewise, and not the surveys either. Null where the variant cannot take the window.
    virtual std::unique_ptr<index::Scanner> openScan(const Variant& /*variant*/, const SeriesSurvey& /*rows*/,
                                                     const SeriesSurvey& /*columns*/) {
        return nullptr;
    }

    /// Both are in the form that LedgerReader gives them.
    virtual void adopt(std::span<const double> distances, std::span<const std::int64_t> indices) = 0;

    /// The FP64 diagonal kernel. Transposed tiles have the column series for their rows.
    virtual void walk(std::span<const Tile> tiles, Orientation orientation) = 0;

    /// Tightens the screen to the best neighbours so far.
    virtual void refreshLimits(Strictness strictness) = 0;

    /// A tile gives up once its hits cost more than `patience` times what walking it would.
    virtual ScreenOutcome screen(std::span<const Tile> tiles, double patience, HitHandling handling) = 0;

    /// Distances and indices in the form that LedgerReader gives them.
    virtual Profile answer(bool direct) = 0;
};

} // namespace refrain::kernels

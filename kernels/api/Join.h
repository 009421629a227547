// The backend interface: one matrix-profile problem, open on one device.
//
//     const auto join = openJoin(problem, device, variant);
//     join->run({join->rows(), {join->diagonals()}});
//     const Profile profile = join->finish();
//
// A join that has a forecast() is done sooner by join->settle(join->rows(), onShare).
#pragma once

#include "kernels/api/Device.h"
#include "kernels/api/Patch.h"
#include "kernels/api/Placement.h"
#include "kernels/api/Profile.h"
#include "kernels/api/Variant.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <vector>

namespace refrain::kernels {

/// A neighbour's index shares a 64-bit word with its distance, which bounds the length of a series.
inline constexpr std::int64_t longestSeries = 2'000'000'000;

/// In a self-join, windows this close or closer are not neighbours.
constexpr std::int64_t exclusionZone(std::int64_t window) {
    return (window + 3) / 4;
}

/// The values are borrowed until openJoin returns. Each series holds at least one window.
struct JoinProblem {
    std::span<const double> series;
    std::optional<std::span<const double>> against; ///< Absent for a self-join.
    std::int64_t window = 0;
    ProfileSpec spec = {};
    /// Set when the series are excerpts of longer ones. A Summary then has the grid of the whole, and pairs with a
    /// constant window are left out. Positions still count within the excerpts.
    std::optional<Placements> excerpt = std::nullopt;
};

/// The pairs of a problem.
struct JoinExtent {
    Patch whole; ///< Holds every allowed pair once.
    std::int64_t columnCount = 0;

    [[nodiscard]] std::int64_t pairsIn(const Patch& patch) const { return patch.within(whole).pairs(columnCount); }
    [[nodiscard]] std::int64_t pairs() const { return pairsIn(whole); }

    /// The rows' even share of all the pairs, by which settling them is counted.
    [[nodiscard]] std::int64_t shareOf(Range rows) const;
};

JoinExtent extentOf(const JoinProblem& problem);

/// An index that may take a job from its variant. The join builds it if a sample of the series promises a gain.
struct Rival {
    const Variant* variant = nullptr; ///< It must outlive the join.
    int blockSize = 0;
    const Variant* scan = nullptr; ///< It may finish the index's draft, and must outlive the join too.
};

/// About the most memory that a join takes on its device for each window of its one or two series, apart from a GPU's
/// queue of hits.
std::int64_t bytesPerWindow(const Variant& variant, const JoinProblem& problem, const Rival& rival = {});

struct JoinOptions {
    int threads = 0;               ///< CPU threads; 0 uses every core.
    std::int64_t queueRecords = 0; ///< Capacity of a GPU's queue of hits; 0 sizes it from the problem.
    std::stop_token stop = {};
    int blockSize = 0; ///< One of the variant's; 0 takes its default.
    Rival rival = {};
    bool wantsDraft = false; ///< The rival gives the first neighbours even where that gains no time.
};

/// The pairs (i, i + d) with i in `rows` and d in one of `diagonals`. Units may come in any order and any shape.
/// Only those of a Sum must not overlap.
struct WorkUnit {
    Range rows;
    std::vector<Range> diagonals;
};

/// What settling every row of a join would take.
struct IndexForecast {
    double relativeCost = 0; ///< Beside running every pair. It is below 1.
    double seconds = 0;      ///< Roughly.
    bool scans = false;      ///< The scan would do it, in place of the index's search.
};

/// Thrown soon after a stop is requested. The join stays valid, and bestSoFar() still answers.
class Interrupted : public std::runtime_error {
public:
    Interrupted() : std::runtime_error("Interrupted.") {}
};

class Join {
public:
    virtual ~Join() = default;

    [[nodiscard]] virtual Range rows() const = 0;

    /// The diagonals that hold every allowed pair once.
    [[nodiscard]] virtual Range diagonals() const = 0;

    /// Ranges of diagonals run fastest when their width is a multiple of this.
    [[nodiscard]] virtual std::int64_t bandWidth() const = 0;

    [[nodiscard]] virtual std::int64_t pairsIn(Range rows, Range diagonals) const = 0;

    virtual void run(const WorkUnit& unit) = 0;

    /// Absent unless the join has an index that is the faster way. It may appear after some pairs have been run.
    [[nodiscard]] virtual std::optional<IndexForecast> forecast() const = 0;

    /// The other way to do a join that has a forecast: gives `rows` their final neighbours, among all the columns. A
    /// join is done once every pair has been run, or every row settled. `onShare` is told how much of these rows is
    /// done, and may ask for bestSoFar() or adopt(). Returns false if the search
    /// proves far slower than forecast: the rows are then not settled, and there is no forecast any more.
    [[nodiscard]] virtual bool settle(Range rows, const std::function<void(double)>& onShare) = 0;

    /// Takes in the neighbours of another join of the same problem, which tightens this one's thresholds. Each is
    /// measured again, so a wrong entry costs only time. A Sum has none to take, and is left as it is.
    virtual void adopt(const Profile& found) = 0;

    /// Real neighbours with their distances to within 1e-6, though nearer ones may be in units not yet run.
    [[nodiscard]] virtual Profile bestSoFar() = 0;

    /// The same neighbours, with each distance computed directly from its two windows.
    [[nodiscard]] virtual Profile finish() = 0;

    [[nodiscard]] virtual PathCounts paths() const = 0;
};

/// Prepares the series and gives every window a first neighbour. Throws DeviceError, Interrupted, and
/// std::invalid_argument for a problem or variant that the device cannot take.
std::unique_ptr<Join> openJoin(const JoinProblem& problem, const Device& device, const Variant& variant,
                               const JoinOptions& options = {});

} // namespace refrain::kernels

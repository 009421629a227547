// The part of an IndexExecutor that is the same on every platform: all but the comparing of points.
#pragma once

#include "kernels/common/WindowPreparation.h"
#include "kernels/index/Copies.h"
#include "kernels/index/IndexExecutor.h"
#include "kernels/index/Projection.h"
#include "kernels/index/Spread.h"
#include "kernels/index/Tree.h"

#include <bit>
#include <limits>
#include <numbers>
#include <span>

namespace refrain::kernels::index {

/// One item is one of `count` rows, evenly spaced.
struct SampleDistance {
    JoinView join;
    std::int64_t count = 0;
    double* distances = nullptr;

    REFRAIN_SHARED void operator()(std::int64_t item) const {
        const std::uint64_t key = join.rows.ledger.best[item * join.rows.count / count];
        distances[item] = key == emptyKey ? std::numeric_limits<double>::infinity() : distanceOfKey(join, key);
    }
};

/// Beyond what BasicExecutor.h lists, the Platform gives a `Scratch` of memory that is freed before its own.
template <typename Platform, int ProjectedLanes>
class BasicIndex : public IndexExecutor {
public:
    /// A thread takes `stretchRows` windows in a row, or more.
    BasicIndex(Platform& platform, const JoinView& join, int leafSize, int stretchRows)
        : m_platform(platform), m_scratch(platform), m_stretchRows(stretchRows) {
        m_view.join = join;
        m_view.leafBits = std::countr_zero(static_cast<unsigned>(leafSize));
    }

    [[nodiscard]] const IndexView& view() const override { return m_view; }

    void build(const Axes& axes, int count, bool dropsCopies) override {
        const JoinView& join = m_view.join;
        m_view.axes = paddedAxes(count);
        m_view.gain = sphereRadius / axes.spread / std::sqrt(join.window);
        m_found = allocate<Position>(1);
        const Oscillators* oscillators = oscillatorsOf(std::span(axes.frequencies).first(count));
        m_view.columnPoints = pointsOf(join.columns, axes, oscillators);
        m_view.rowPoints =
            join.rows.values == join.columns.values ? m_view.columnPoints : pointsOf(join.rows, axes, oscillators);
        m_view.queries = allocate<Entry>(join.rows.count);
        chooseMembers(dropsCopies);
        if (m_view.memberCount > 0) {
            growTree();
        }
    }

    void chooseQueries(Range rows, int apart) override {
        const std::int64_t count = m_view.memberCount > 0 ? (rows.size() + apart - 1) / apart : 0;
        m_platform.forEach({0, count}, 16 * (m_view.levels + 1), FindHome{m_view, m_splits, rows.begin, apart});
        m_view.queryCount = count > 0 ? sortAndCount({m_view.queries, m_view.queries + count}, m_view.nodesAt(0)) : 0;
    }

    void spread() override { spreadBy(LoneThread<GapFunction>{m_platform.gapFunction()}); }

    std::vector<double> sampledDistances() override {
        std::vector<double> distances(std::min(m_view.join.rows.count, 8192));
        auto* onDevice = allocate<double>(std::ssize(distances));
        m_platform.forEach({0, std::ssize(distances)}, 16,
                           SampleDistance{m_view.join, std::ssize(distances), onDevice});
        m_platform.download(onDevice, std::span(distances));
        return distances;
    }

protected:
    using GapFunction = typename Platform::GapFunction;

    virtual void project(const Projection<ProjectedLanes>& projection) = 0;

    /// Orders the entries by their keys, which are at most `largestKey`.
    virtual void sort(std::span<Entry> entries, std::uint32_t largestKey) = 0;

    /// Brings the lower keys of each run into its first half, and the next to the start of its second. A key has
    /// `keyBits`, and is above those of the runs before.
    virtual void part(std::span<Entry> entries, std::int64_t runLength, int keyBits) = 0;

    template <typename T>
    T* allocate(std::int64_t count) {
        return m_scratch.template allocate<T>(count);
    }

    template <typename Team>
    void spreadBy(Team team) {
        const int rows = std::max(m_stretchRows, m_view.join.window / 4);
        Spread<Team> step{m_view.join, team, rows, m_spreads++ % 2 * rows / 2};
        if (step.join.kind == ProfileKind::KNearest) {
            step.join.columns.ledger = {}; // A list is read without its lock, so only its own thread may write it.
        }
        m_platform.forEach({0, step.items()},
                           std::int64_t{rows} * step.join.neighbours * (64 + step.join.window / 8) / Team::size, step);
    }

    [[nodiscard]] Platform& platform() { return m_platform; }

private:
    const Oscillators* oscillatorsOf(std::span<const int> frequencies) {
        const int window = m_view.join.window;
        Oscillators all{};
        for (std::size_t axis = 0; axis < frequencies.size(); ++axis) {
            const double angle = std::numbers::pi * frequencies[axis] / window;
            const double weight = std::sqrt((frequencies[axis] == 0 ? 1.0 : 2.0) / window);
            all.cosine[axis] = std::cos(angle);
            all.sine[axis] = std::sin(angle);
            all.sign[axis] = frequencies[axis] % 2 == 0 ? 1 : -1;
            all.realWeight[axis] = weight * std::cos(angle / 2);
            all.imaginaryWeight[axis] = -weight * std::sin(angle / 2);
        }
        auto* onDevice = allocate<Oscillators>(1);
        m_platform.upload(std::span<const Oscillators>(&all, 1), onDevice);
        return onDevice;
    }

    Coordinate* pointsOf(const WindowView& side, const Axes& axes, const Oscillators* oscillators) {
        const int window = m_view.join.window;
        auto* points = allocate<Coordinate>(std::int64_t{side.count} * m_view.axes);
        project({side, window, m_view.axes, std::max(4 * m_stretchRows, window), axes.centre, axes.spread, oscillators,
                 points});
        return points;
    }

    Position sortAndCount(std::span<Entry> entries, std::uint32_t limit) {
        sort(entries, limit);
        m_platform.forEach({0, 1}, 1,
                           CountEntries{entries.data(), static_cast<Position>(entries.size()), limit, m_found});
        Position found = 0;
        m_platform.download(m_found, std::span(&found, 1));
        return found;
    }

    void chooseMembers(bool dropsCopies) {
        const JoinView& join = m_view.join;
        const Range columns{0, join.columns.count};
        m_view.members = allocate<Entry>(columns.end);
        typename Platform::Scratch scratch(m_platform);
        CopySlot* table = nullptr;
        if (dropsCopies) {
            const Range slots{0, columns.end + columns.end / 2 + 1};
            table = scratch.template allocate<CopySlot>(slots.end);
            m_platform.forEach(slots, 2, steps::Fill<CopySlot>{table, {}});
            m_platform.forEach(columns, 64, ListCopies{m_view, table, static_cast<std::uint32_t>(slots.end)});
        }
        m_platform.forEach(columns, 32 + join.window / 4,
                           ChooseMembers<GapFunction>{m_view, table, m_platform.gapFunction()});
        m_view.memberCount = sortAndCount({m_view.members, m_view.members + columns.end}, 1);
    }

    void growTree() {
        m_view.levels =
            std::max<int>(std::bit_width(static_cast<unsigned>(m_view.nodesAt(0) - 1)), m_view.branchLevel());
        m_splits = allocate<Split>(m_view.placeOf(0, 0));
        for (int level = m_view.levels; level > 0; --level) {
            const Range nodes{0, m_view.nodesAt(level)};
            const StoreSplitKey keys{m_view, m_splits, level};
            m_platform.forEach(nodes, 64 * ChooseSplitAxis::samples, ChooseSplitAxis{m_view, m_splits, level});
            m_platform.forEach({0, m_view.memberCount}, 16, keys);
            part({m_view.members, m_view.members + m_view.memberCount}, std::int64_t{1} << (m_view.leafBits + level),
                 keys.keyBits());
            m_platform.forEach(nodes, 32, StoreSplitValue{m_view, m_splits, level});
        }
        m_view.boxes = allocate<Box>(m_view.placeOf(0, m_view.nodesAt(0)));
        for (int level = 0; level <= m_view.levels; ++level) {
            m_platform.forEach({0, m_view.nodesAt(level)}, level == 0 ? 32 << m_view.leafBits : 32,
                               StoreBox{m_view, level});
        }
    }

    Platform& m_platform;
    typename Platform::Scratch m_scratch;
    int m_stretchRows;
    IndexView m_view;
    Split* m_splits = nullptr;
    Position* m_found = nullptr;
    int m_spreads = 0;
};

} // namespace refrain::kernels::index

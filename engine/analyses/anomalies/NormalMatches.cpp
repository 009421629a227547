#include "engine/analyses/anomalies/NormalMatches.h"

#include "engine/analyses/anomalies/Ranges.h"
#include "engine/profile/search/DistanceProfile.h"

#include <algorithm>

namespace refrain::analyses {
namespace {

/// The anomalies share the first, and each gets at least the second.
constexpr std::int64_t rowsForAllMatches = 2'000'000;
constexpr std::int64_t minRowsForMatch = 2000;

/// The row that is nearest to `own` among the ranges that have room for it.
std::optional<std::int64_t> nearestRoom(std::span<const RowRange> free, RowRange own) {
    const auto hasRoom = [&](RowRange range) { return range.size() >= own.size(); };
    const auto split = std::ranges::lower_bound(free, own.begin, {}, &RowRange::end);
    const auto after = std::find_if(split, free.end(), hasRoom);
    const auto before = std::find_if(std::make_reverse_iterator(split), free.rend(), hasRoom);
    if (after != free.end() && (before == free.rend() || after->begin - own.end < own.begin - before->end)) {
        return std::max(after->begin, own.begin);
    }
    return before != free.rend() ? std::optional(before->end) : std::nullopt;
}

} // namespace

NormalMatcher::NormalMatcher(const Series& series, std::span<const Finding> anomalies, const KnownRows& known)
    : m_series(series),
      m_rowsToSearch(
          std::max(rowsForAllMatches / std::max<std::int64_t>(std::ranges::count_if(anomalies, isConfident), 10),
                   minRowsForMatch)) {
    for (const bool avoidsAll : {true, false}) {
        std::vector<RowRange> taken =
            known.normal.empty() ? known.normal : refrain::anomalies::rowsOutside(known.normal, series.size());
        taken.insert(taken.end(), known.leftOut.begin(), known.leftOut.end());
        for (const Finding& anomaly : anomalies) {
            taken.insert(taken.end(), avoidsAll || isConfident(anomaly) ? 1 : 0, anomaly.rows());
        }
        if (!known.normal.empty() || !known.normalSeries) {
            m_grounds.push_back({series, refrain::anomalies::rowsOutside(std::move(taken), series.size())});
        }
    }
    if (known.normalSeries) {
        m_grounds.push_back({*known.normalSeries, {{0, known.normalSeries->size()}}, true});
    }
}

NormalMatch NormalMatcher::matchOf(const Finding& anomaly, const Task& task) const {
    for (const Ground& ground : m_grounds) {
        if (const NormalMatch match = matchIn(ground, anomaly, task); match.position) {
            return match;
        }
    }
    return {};
}

NormalMatch NormalMatcher::matchIn(const Ground& ground, const Finding& anomaly, const Task& task) const {
    const RowRange own = windowOf(anomaly, m_series);
    const std::optional<std::int64_t> centre = nearestRoom(ground.free, own);
    const auto pattern = m_series.withColumn(anomaly.columnIn(m_series)).values().subspan(own.begin, own.size());
    if (!centre || std::ranges::any_of(pattern, [](double value) { return !std::isfinite(value); })) {
        return {};
    }
    const std::span<const double> values =
        ground.series
            .withColumn(ground.isElsewhere ? anomaly.columnIn(m_series, ground.series) : anomaly.columnIn(m_series))
            .values();
    const std::int64_t count = std::min(std::max(m_rowsToSearch, 6 * own.size()), ground.series.size());
    const std::int64_t first = std::clamp<std::int64_t>(*centre - count / 2, 0, ground.series.size() - count);

    NormalMatch best{.isElsewhere = ground.isElsewhere};
    std::vector<double> distances;
    // The one distance ignores size and the other minds level, so each proposes a match.
    for (const Metric metric : {Metric::Normalised, Metric::Plain}) {
        DistanceProfile(values.subspan(first, count), own.size(), metric, task).scan(pattern, distances);
        Neighbour nearest;
        for (auto range = std::ranges::lower_bound(ground.free, first, {}, &RowRange::end);
             range != ground.free.end() && range->begin < first + count; ++range) {
            const RowRange rows = range->within({first, first + count});
            for (std::int64_t start = rows.begin; start + own.size() <= rows.end; ++start) {
                if (distances[start - first] < nearest.distance &&
                    (ground.isElsewhere || !overlap({start, start + own.size()}, anomaly.rows()))) {
                    nearest = {distances[start - first], start};
                }
            }
        }
        if (nearest.position != noNeighbour) {
            const double distance = centredDistance(pattern, values.subspan(nearest.position, own.size()));
            if (const double meanSquare = distance * distance / static_cast<double>(own.size());
                !best.position || meanSquare < best.meanSquare) {
                best.position = nearest.position + anomaly.position - own.begin;
                best.meanSquare = meanSquare;
            }
        }
    }
    return best;
}

} // namespace refrain::analyses

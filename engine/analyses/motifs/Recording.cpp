#include "engine/analyses/motifs/Recording.h"

#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace refrain::motifs {
namespace {

constexpr std::int64_t sampledRows = 199;

std::vector<double> runningSumsOf(std::span<const double> raw) {
    std::vector<double> sums{0};
    sums.reserve(raw.size() + 1);
    for (const double value : standardise(raw)) {
        sums.push_back(sums.back() + (std::isnan(value) ? 0 : value));
    }
    return sums;
}

} // namespace

std::vector<RowRange> Candidate::windows() const {
    std::vector<RowRange> all(positions.size());
    std::ranges::transform(positions, all.begin(), [this](std::int64_t row) { return RowRange{row, row + length}; });
    return all;
}

Recording::Recording(std::span<const std::span<const double>> columns, const FindingOptions& picking)
    : m_minAmplitude(picking.mask.minAmplitude) {
    for (const std::span<const double> raw : columns) {
        const std::vector<bool> stuck = maskedRows(raw, {.stuckRun = picking.mask.stuckRun});
        m_columns.push_back(
            {raw, DullWindows(raw), runningSumsOf(raw),
             tallyOf(std::ssize(raw), [&](std::size_t row) { return !std::isfinite(raw[row]) || stuck[row]; }),
             tallyOf(std::ssize(raw), [&](std::size_t row) { return row > 0 && raw[row] != raw[row - 1]; })});
    }
    Mask ranges{picking.mask.ranges};
    ranges.ranges.insert(ranges.ranges.end(), picking.dismissed.begin(), picking.dismissed.end());
    const std::vector<bool> blocked = maskedRows(columns.front(), ranges);
    m_blocked = tallyOf(std::ssize(blocked), [&](std::size_t row) { return blocked[row]; });
}

bool Recording::isDull(std::size_t column, RowRange range) const {
    const std::span<const double> window = raw(column).subspan(range.begin, range.size());
    return m_columns[column].dull.isDull(window) ||
           (m_minAmplitude > 0 && std::ranges::max(window) - std::ranges::min(window) < m_minAmplitude);
}

void Recording::meansOver(std::size_t column, RowRange range, std::span<double> means) const {
    const std::span<const double> sums = std::span(m_columns[column].sums).subspan(range.begin);
    const double width = static_cast<double>(range.size()) / static_cast<double>(means.size());
    double before = 0;
    for (std::size_t point = 0; point < means.size(); ++point) {
        const double edge = static_cast<double>(point + 1) * width;
        const std::int64_t row = std::min(static_cast<std::int64_t>(edge), range.size() - 1);
        const double upTo = sums[row] - sums[0] + (edge - static_cast<double>(row)) * (sums[row + 1] - sums[row]);
        means[point] = (upTo - std::exchange(before, upTo)) / width;
    }
}

Paa Recording::paa(std::size_t column, RowRange range) const {
    const std::int64_t points = std::min(range.size(), paaPoints);
    Paa paa = Paa::Zero(points);
    if (!hasShape(column, range)) {
        return paa;
    }
    const double width = static_cast<double>(range.size()) / static_cast<double>(points);
    const std::vector<double>& sums = m_columns[column].sums;
    Paa sizes(points); // Dividing them all at once is faster.
    for (std::int64_t point = 0, begin = range.begin; point < points; ++point) {
        const auto end = range.begin + static_cast<std::int64_t>(static_cast<double>(point + 1) * width + 1e-6);
        paa[point] = sums[end] - sums[begin];
        sizes[point] = static_cast<double>(end - begin);
        begin = end;
    }
    paa.array() /= sizes.array();
    paa.array() -= paa.mean();
    return paa.normalized();
}

double Recording::varianceOver(std::size_t column, RowRange range, std::int64_t points, std::int64_t width) const {
    Eigen::ArrayXd values(std::min(range.size(), points));
    for (std::int64_t point = 0; point < values.size(); ++point) {
        const std::int64_t row = range.begin + point * range.size() / values.size();
        values[point] = meanOver(column, {row, row + width});
    }
    return (values - values.mean()).square().mean();
}

double Recording::shareInPaa(std::size_t column, RowRange range) const {
    const double inPaa = varianceOver(column, range, paaPoints, std::max<std::int64_t>(range.size() / paaPoints, 1));
    return std::fmin(inPaa / varianceOver(column, range, sampledRows, 1), 1.0);
}

double Recording::usualVariance(std::size_t column, std::int64_t length) const {
    constexpr std::int64_t windows = 41;
    std::vector<double> variances(windows);
    for (std::int64_t window = 0; window < windows; ++window) {
        const std::int64_t begin = (rows() - length) * window / (windows - 1);
        variances[window] = varianceOver(column, {begin, begin + length}, sampledRows, 1);
    }
    return sampledMedian(variances);
}

Pattern::Pattern(const Recording& recording, std::span<const std::size_t> columns, RowRange rows)
    : m_recording(recording), m_columns(columns), m_length(rows.size()) {
    for (const std::size_t column : columns) {
        m_paas.push_back(recording.paa(column, rows));
    }
}

double Pattern::correlationAt(std::int64_t position) const {
    double sum = 0;
    for (std::size_t at = 0; at < m_columns.size(); ++at) {
        sum += m_paas[at].dot(m_recording.paa(m_columns[at], {position, position + m_length}));
    }
    return withoutRounding(sum / static_cast<double>(m_columns.size()));
}

Peak Pattern::alignedNear(std::int64_t position, std::int64_t reach) const {
    Peak best{position, correlationAt(position)};
    for (std::int64_t step = (reach + 1) / 2; step > 0; step = step == 1 ? 0 : (step + 1) / 2) {
        for (const std::int64_t other : {best.position - step, best.position + step}) {
            if (const double correlation = correlationAt(other); correlation > best.value) {
                best = {other, correlation};
            }
        }
    }
    return best;
}

} // namespace refrain::motifs

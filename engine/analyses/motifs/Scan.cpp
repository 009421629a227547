#include "engine/analyses/motifs/Scan.h"

#include <algorithm>

namespace refrain::motifs {
namespace {

constexpr std::int64_t scannedPoints = 24; ///< At least, and less than twice that.

} // namespace

Scan::Scan(const Recording& recording, std::int64_t length)
    : m_recording(recording), m_length(length), m_stepsInBin(length < 2 * scannedPoints ? 1 : 2),
      m_step(std::max<std::int64_t>(length / scannedPoints / 2, 1)), m_points(length / (m_step * m_stepsInBin)),
      m_windows((recording.rows() - length) / m_step + 1), m_prepared(recording.columns()) {}

std::vector<double> Scan::binsFrom(std::size_t column, std::int64_t row, std::int64_t count) const {
    std::vector<double> bins(count);
    for (double& bin : bins) {
        bin = m_recording.meanOver(column, {row, row + m_step * m_stepsInBin});
        row += m_step * m_stepsInBin;
    }
    return bins;
}

Scan::Prepared& Scan::prepared(std::size_t column) {
    Prepared& own = m_prepared[column];
    if (own.grids.empty()) {
        for (std::int64_t first = 0; first < std::min(m_stepsInBin, m_windows); ++first) {
            own.grids.emplace_back(binsFrom(column, first * m_step, (m_windows - 1 - first) / m_stepsInBin + m_points),
                                   m_points);
        }
        own.hasShape.resize(m_windows);
        for (std::int64_t at = 0; at < m_windows; ++at) {
            own.hasShape[at] = m_recording.hasShape(column, {at * m_step, at * m_step + m_length}) ? 1 : 0;
        }
    }
    return own;
}

void Scan::add(std::size_t column, RowRange pattern, std::span<float> sums) {
    Prepared& own = prepared(column);
    std::vector<double> bins(m_points);
    const std::int64_t binned = m_points * m_step * m_stepsInBin * pattern.size() / m_length;
    m_recording.meansOver(column, {pattern.begin, pattern.begin + binned}, bins);
    for (std::int64_t first = 0; first < std::ssize(own.grids); ++first) {
        own.grids[first].profile.correlate(bins, m_correlations);
        std::int64_t at = first;
        for (const double correlation : m_correlations) {
            sums[at] += own.hasShape[at] != 0 ? static_cast<float>(correlation) : 0;
            at += m_stepsInBin;
        }
    }
}

} // namespace refrain::motifs

// The columns in which motifs are sought, and the PAA of any of their windows.
#pragma once

#include "engine/profile/search/Dull.h"
#include "engine/profile/search/MotifsAndDiscords.h"
#include "engine/stats/Moving.h"

#include <Eigen/Core>

#include <cmath>

namespace refrain::motifs {

/// A longer window is averaged down to this, so that every length costs the same.
inline constexpr std::int64_t paaPoints = 48;

/// A piecewise aggregate approximation (PAA), after Keogh et al., "Dimensionality reduction for fast similarity search
/// in large time series databases" (2001). Has a mean of 0 and a norm of 1, so that a dot product is a correlation. All
/// 0 for a window with no shape.
using Paa = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, paaPoints, 1>;

/// Makes equal what only rounding parts, which would otherwise let the unit choose among ties.
inline double withoutRounding(double value) {
    return std::rint(value * 0x1p20) * 0x1p-20;
}

/// Windows of one length that may be a motif.
struct Candidate {
    std::int64_t length = 0;
    std::vector<std::size_t> columns;
    std::vector<std::int64_t> positions; ///< The pattern first, and then its matches, nearest first.
    double contrast = 0;                 ///< The logarithm of how much farther the next match is than these.
    double evidence = 0;                 ///< In nats, beyond what chance would give.
    double score = 0;

    [[nodiscard]] std::vector<RowRange> windows() const;
};

class Recording {
public:
    /// Borrows the columns, which are of one length.
    Recording(std::span<const std::span<const double>> columns, const FindingOptions& picking);

    [[nodiscard]] std::int64_t rows() const { return std::ssize(m_blocked) - 1; }
    [[nodiscard]] std::size_t columns() const { return m_columns.size(); }
    [[nodiscard]] std::span<const double> raw(std::size_t column) const { return m_columns[column].raw; }

    [[nodiscard]] bool changes(std::size_t column) const { return m_columns[column].changes.back() > 0; }

    /// In the column's own scale. A missing value counts as the centre.
    [[nodiscard]] double meanOver(std::size_t column, RowRange range) const {
        const std::vector<double>& sums = m_columns[column].sums;
        return (sums[range.end] - sums[range.begin]) / static_cast<double>(range.size());
    }

    /// Of equal parts of the range, which may part a row.
    void meansOver(std::size_t column, RowRange range, std::span<double> means) const;

    /// Within the series, and neither masked nor dismissed.
    [[nodiscard]] bool isFree(RowRange range) const {
        return range.begin >= 0 && range.end <= rows() && m_blocked[range.end] == m_blocked[range.begin];
    }
    /// Free, with no value missing, and not constant.
    [[nodiscard]] bool hasShape(std::size_t column, RowRange range) const {
        return isComplete(column, range) &&
               m_columns[column].changes[range.end] > m_columns[column].changes[range.begin + 1];
    }
    [[nodiscard]] bool isComplete(std::size_t column, RowRange range) const {
        return isFree(range) && m_columns[column].missing[range.end] == m_columns[column].missing[range.begin];
    }
    /// Also for a window that the mask finds too quiet.
    [[nodiscard]] bool isDull(std::size_t column, RowRange range) const;

    [[nodiscard]] Paa paa(std::size_t column, RowRange range) const;

    /// Of a window's variance, the share that is left in its PAA.
    [[nodiscard]] double shareInPaa(std::size_t column, RowRange range) const;

    /// The usual variance within windows of this length.
    [[nodiscard]] double usualVariance(std::size_t column, std::int64_t length) const;

private:
    /// For each row, how many before it have some property.
    using Tally = std::vector<std::int32_t>;

    /// Of `points` means, each over `width` rows, spread through the range.
    [[nodiscard]] double varianceOver(std::size_t column, RowRange range, std::int64_t points,
                                      std::int64_t width) const;

    struct Column {
        std::span<const double> raw;
        DullWindows dull;
        std::vector<double> sums;
        Tally missing;
        Tally changes;
    };

    std::vector<Column> m_columns;
    Tally m_blocked;
    double m_minAmplitude;
};

/// One window over several columns, to compare others with.
class Pattern {
public:
    Pattern(const Recording& recording, std::span<const std::size_t> columns, RowRange rows);

    /// The mean over the columns.
    [[nodiscard]] double correlationAt(std::int64_t position) const;

    /// The best window within about `reach` of `position`.
    [[nodiscard]] Peak alignedNear(std::int64_t position, std::int64_t reach) const;

private:
    const Recording& m_recording;
    std::span<const std::size_t> m_columns;
    std::int64_t m_length;
    std::vector<Paa> m_paas;
};

} // namespace refrain::motifs

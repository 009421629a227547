// One column as the features read it.
#pragma once

#include "engine/analyses/anomalies/Habits.h"
#include "engine/profile/search/Mask.h"

#include <span>
#include <vector>

namespace refrain::anomalies {

struct Hole {
    RowRange rows;
    std::int64_t absent = 0;
};

/// What all columns of a search share. These rows are evenly spaced: a dropped sample has one too.
struct Rows {
    std::int64_t count = 0;
    std::int64_t judged = 0;                ///< Those after them are a normal recording.
    std::vector<RowRange> normal = {};      ///< In order, and apart.
    std::vector<std::int64_t> breaks = {};  ///< An unknown or a long time has passed before each of these rows.
    std::vector<Hole> holes = {};           ///< The rows around each long time that has none.
    std::vector<std::int64_t> seconds = {}; ///< Each row's timestamp. Empty without. A normal recording may lack them.
    Mask mask = {};
    bool includeConstant = false;

    /// Whether the normal rows hold enough windows of this length to be their reference.
    [[nodiscard]] bool hasNormalFor(std::int64_t window) const;
};

class Signal {
public:
    /// Borrows both.
    Signal(std::span<const double> given, const Rows& shared);

    /// The starts of the windows of this length that join the two sides of a gap which is long for them.
    [[nodiscard]] std::vector<RowRange> brokenStarts(std::int64_t window) const;

    /// Of the values before each row.
    [[nodiscard]] std::span<const double> sums() const { return m_values; }
    [[nodiscard]] double meanOver(RowRange range) const { return over(m_values, range); }
    [[nodiscard]] double spreadOver(RowRange range) const;
    [[nodiscard]] double stepOver(RowRange range) const { return over(m_steps, {range.begin + 1, range.end}); }
    [[nodiscard]] double bendOver(RowRange range) const { return over(m_bends, {range.begin + 1, range.end - 1}); }
    [[nodiscard]] double inUnits(double value) const { return centre + unit * value; }

    const Rows& rows;
    std::span<const double> raw;
    double centre = 0;
    double unit = 1; ///< Nine rows in ten lie within this of the centre. All that follows is in it.
    Habits habits;
    bool isConstant = true;
    bool hasTwoValues = true;  ///< At most.
    std::vector<float> values; ///< With the missing rows bridged by straight lines.
    std::vector<float> steps;  ///< The size of the step from the row before. 0 across a gap.
    std::vector<float> bends;  ///< The distance from the line through the two neighbours. 0 beside a gap.
    std::vector<RowRange> missing;
    std::vector<RowRange> masked;

private:
    static double over(const std::vector<double>& sums, RowRange range) {
        return range.empty() ? 0 : (sums[range.end] - sums[range.begin]) / static_cast<double>(range.size());
    }

    void scaleValues();
    void takeDifferences();

    // The sums of the rows before each.
    std::vector<double> m_values;
    std::vector<double> m_squares;
    std::vector<double> m_steps;
    std::vector<double> m_bends;
};

} // namespace refrain::anomalies

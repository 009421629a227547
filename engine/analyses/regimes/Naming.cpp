#include "engine/analyses/regimes/Naming.h"

#include "engine/analyses/regimes/Shifts.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>

namespace refrain {

std::string regimeName(int regime) {
    constexpr int letters = 26;
    std::string name;
    for (int rest = regime; rest >= 0; rest = rest / letters - 1) {
        name.insert(name.begin(), static_cast<char>('A' + rest % letters));
    }
    return name;
}

namespace regimes {
namespace {

/// One column's line through each stretch.
class Levels {
public:
    Levels(std::span<const double> column, std::span<const std::int64_t> edges) {
        const std::vector<double> values = standardise(column);
        std::vector<double> steps;
        for (std::size_t at = 1; at < edges.size(); ++at) {
            m_lines.emplace_back(values, RowRange{edges[at - 1], edges[at]});
            steps.push_back(at == 1 ? absent : std::abs(m_lines[at - 1].mean() - m_lines[at - 2].mean()));
        }
        // What is small beside the usual step at a boundary makes no other regime.
        m_negligible = std::fmax(medianOf(std::move(steps)) / 6, 0.0);
    }

    [[nodiscard]] bool areAlike(std::size_t a, std::size_t b) const {
        return arePlainlyAlike(m_lines[a], m_lines[b], m_negligible);
    }

private:
    std::vector<LineFit> m_lines;
    double m_negligible = 0;
};

} // namespace

std::vector<RegimeStretch> nameStretches(std::span<const std::int64_t> edges, const ShapeChanges& shapes,
                                         double shapeChange, std::span<const std::span<const double>> columns,
                                         std::int64_t window) {
    std::vector<Levels> levels;
    for (const std::span<const double> column : columns) {
        levels.emplace_back(column, edges);
    }
    std::vector<std::size_t> longest; // Of each regime's stretches.
    std::vector<RegimeStretch> stretches;
    for (std::size_t at = 0; at + 1 < edges.size(); ++at) {
        const RowRange rows{edges[at], edges[at + 1]};
        std::pair closest(shapeChange / 2, static_cast<int>(longest.size()));
        for (int regime = 0; regime < std::ssize(longest); ++regime) {
            if (regime != stretches.back().regime &&
                std::ranges::all_of(levels, [&](const Levels& each) { return each.areAlike(longest[regime], at); })) {
                closest = std::min(closest, {shapes.distanceOf(stretches[longest[regime]].rows, rows), regime});
            }
        }
        stretches.push_back({rows, closest.second, {}});
        if (closest.second == std::ssize(longest)) {
            longest.push_back(at);
        } else if (rows.size() > stretches[longest[closest.second]].rows.size()) {
            longest[closest.second] = at;
        }
    }
    for (RegimeStretch& stretch : stretches) {
        const RowRange rows = stretches[longest[stretch.regime]].rows;
        const std::int64_t begin = shapes.typicalRow(rows, window) - window / 2;
        stretch.typical = rows.within({begin, begin + window});
    }
    return stretches;
}

} // namespace regimes
} // namespace refrain

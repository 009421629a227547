#include "kernels/discords/NearestBounds.h"

#include "kernels/common/Diagonal.h"

#include <array>
#include <numeric>

namespace refrain::kernels::discords {
namespace {

constexpr std::int64_t blockSize = 16 * groupSize;
constexpr double noDistance = std::numeric_limits<double>::infinity();

/// From so many survivors on, screening a group at the next grain is cheaper than measuring them.
constexpr std::int64_t crowdedGroup = 6;

/// A diagonal restarts from a direct sum once its error is this share of the score's scale.
constexpr double loosestDiagonal = 1e-9;

constexpr Cost screenedTermCost = 0.05;
constexpr Cost diagonalStepCost = 6;

Cost directCost(int window) {
    return 20 + 0.25 * window;
}

/// Near the golden section, so that the first few blocks are spread over the whole series.
std::int64_t stepThrough(std::int64_t blocks) {
    std::int64_t step = blocks * 618 / 1000;
    while (std::gcd(step, blocks) != 1) {
        ++step;
    }
    return step;
}

int countUpTo(std::span<const float> gaps, float limit) {
    int count = 0;
    for (const float gap : gaps) {
        count += gap <= limit ? 1 : 0;
    }
    return count;
}

} // namespace

/// One row's way through some blocks.
struct NearestBounds::Visit {
    Position row = 0;
    std::vector<SegmentScreen::Pattern> patterns = {}; ///< For the grains that it has needed so far.
    float limit = 0;
    Cost cost = 0;
};

NearestBounds::NearestBounds(cpu::CpuPlatform& platform, const JoinView& join, const std::vector<bool>& candidates)
    : m_join(join), m_gapOf(platform.gapFunction()), m_screen(platform, join),
      m_blocks((join.columns.count + blockSize - 1) / blockSize), m_blockStep(stepThrough(m_blocks)),
      m_bounds(platform.allocate<double>(join.rows.count)), m_neighbours(platform.allocate<Position>(join.rows.count)),
      m_blocksMet(platform.allocate<Position>(join.rows.count)) {
    platform.forEach({0, join.rows.count}, 4, [&](std::int64_t row) {
        m_bounds[row] = candidates[row] && join.rows.kinds[row] != WindowKind::Missing ? noDistance : ruledOut;
        m_neighbours[row] = noNeighbour;
        m_blocksMet[row] = 0;
    });
}

std::int64_t NearestBounds::highestIn(Range rows) const {
    std::int64_t highest = rows.begin;
    double bound = m_bounds[highest];
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        if (m_bounds[row] > bound) {
            bound = m_bounds[row];
            highest = row;
        }
    }
    return highest;
}

void NearestBounds::ruleOut(Range rows) {
    rows = rows.within({0, m_join.rows.count});
    std::fill_n(m_bounds + rows.begin, rows.size(), ruledOut);
}

FoundDiscord NearestBounds::discordAt(std::int64_t row) const {
    return {row, m_neighbours[row], distanceOf(static_cast<Position>(row), m_neighbours[row])};
}

Cost NearestBounds::tighten(std::int64_t row, Range around, Cost budget) {
    const auto i = static_cast<Position>(row);
    const double before = m_bounds[row];
    Visit visit{.row = i, .limit = m_screen.gapAt(before), .cost = directCost(m_join.window)};
    // Each row starts somewhere else, so that rows side by side try different matches.
    const auto start = static_cast<std::int64_t>((static_cast<std::uint64_t>(row) * 0x9E3779B97F4A7C15ULL) >> 33U);
    do {
        meetBlock(visit, (start + m_blocksMet[row]++ * m_blockStep) % m_blocks);
    } while (m_blocksMet[row] < m_blocks && m_bounds[row] == before && visit.cost < budget);

    if (m_bounds[row] < before) {
        const Range near = around.within({row - m_join.window, row + m_join.window + 1});
        visit.cost += spreadAlongDiagonal(near, m_neighbours[row] - row);
    } else if (m_blocksMet[row] == m_blocks && before == noDistance) {
        m_bounds[row] = ruledOut;
    }
    return visit.cost;
}

Range NearestBounds::excludedFor(std::int64_t row) const {
    return {row + m_join.exclusion.low, row + m_join.exclusion.high + 1};
}

void NearestBounds::screen(Visit& visit, std::size_t grain, std::int64_t first, std::span<float> gaps) const {
    if (grain == visit.patterns.size()) {
        visit.patterns.push_back(m_screen.patternOf(visit.row, grain));
    }
    m_screen.bound(visit.patterns[grain], first, gaps);
    visit.cost += screenedTermCost * static_cast<Cost>(gaps.size() * (visit.patterns[grain].terms.size() + 8));
    const Range columns{first, first + std::ssize(gaps)};
    for (const Range barred : {excludedFor(visit.row), Range{m_join.columns.count, columns.end}}) {
        if (const Range within = barred.within(columns); !within.empty()) {
            std::ranges::fill(gaps.subspan(within.begin - first, within.size()), 2 * largestGap);
        }
    }
}

void NearestBounds::meetBlock(Visit& visit, std::int64_t block) {
    const Range columns = Range{block * blockSize, (block + 1) * blockSize}.within({0, m_join.columns.count});
    visit.cost += diagonalStepCost;
    if (columns.within(excludedFor(visit.row)) == columns) {
        return;
    }
    std::array<float, blockSize> storage;
    const std::span<float> gaps = std::span(storage).first((columns.size() + groupSize - 1) / groupSize * groupSize);
    screen(visit, 0, columns.begin, gaps);
    const int survivors = countUpTo(gaps, visit.limit);
    if (survivors == 0) {
        return;
    }
    if (survivors > crowdedGroup) { // The most promising one may rule out most of the others.
        measure(visit, columns.begin + (std::ranges::min_element(gaps) - gaps.begin()));
    }
    for (std::int64_t first = columns.begin; first < columns.end; first += groupSize) {
        const std::span<float> group = gaps.subspan(first - columns.begin, groupSize);
        int inGroup = countUpTo(group, visit.limit);
        for (std::size_t grain = 1; grain < m_screen.grains() && inGroup >= crowdedGroup; ++grain) {
            screen(visit, grain, first, group);
            inGroup = countUpTo(group, visit.limit);
        }
        for (int k = 0; k < groupSize && inGroup > 0; ++k) {
            if (group[k] <= visit.limit) {
                measure(visit, first + k);
            }
        }
    }
}

void NearestBounds::measure(Visit& visit, std::int64_t column) {
    const auto j = static_cast<Position>(column);
    visit.cost += m_join.isComparable(visit.row, j) ? directCost(m_join.window) : diagonalStepCost;
    if (const double distance = distanceOf(visit.row, j); distance < m_bounds[visit.row]) {
        m_bounds[visit.row] = distance;
        m_neighbours[visit.row] = j;
        visit.limit = m_screen.gapAt(distance);
    }
}

double NearestBounds::distanceOf(Position i, Position j) const {
    const WindowKind own = m_join.rows.kinds[i];
    const WindowKind other = m_join.columns.kinds[j];
    if (other == WindowKind::Missing) {
        return noDistance;
    }
    if (own == WindowKind::Constant || other == WindowKind::Constant) {
        return own == other ? 0 : std::sqrt(m_join.window);
    }
    return directDistance(m_join, i, j, m_gapOf({m_join.rows, i}, {m_join.columns, j}, m_join.window));
}

/// A good match for one window is nearly as good for those beside it.
Cost NearestBounds::spreadAlongDiagonal(Range rows, std::int64_t diagonal) {
    const JoinView join = m_join;
    rows = rows.within({-diagonal, join.columns.count - diagonal});
    Cost cost = diagonalStepCost * static_cast<Cost>(rows.size());
    Diagonal walk = Diagonal::unknown(join);
    for (auto i = static_cast<Position>(rows.begin); i < rows.end; ++i) {
        const auto j = static_cast<Position>(i + diagonal);
        if (m_bounds[i] > 0 && join.isComparable(i, j) && !join.isExtreme(i, j)) {
            const double inverse = join.rows.inverseNorm[i] * join.columns.inverseNorm[j];
            if (!(walk.error * inverse <= loosestDiagonal * (join.isPlain() ? -walk.upper : 1))) {
                walk = Diagonal::measuredAt(join, i, j, m_gapOf({join.rows, i}, {join.columns, j}, join.window));
                cost += directCost(join.window);
            }
            const double least = walk.upper - 2 * walk.error;
            // The small terms stand for what the squares lose to underflow, and for this line's own rounding.
            const double most = join.isPlain() ? std::sqrt(0x1p-800 - least) / join.rows.unit
                                               : std::sqrt(2.0 * join.window * (1 + join.sumError() - least * inverse));
            if (most < m_bounds[i] && most >= std::numeric_limits<double>::min()) {
                m_bounds[i] = most;
                m_neighbours[i] = j;
            }
        }
        const Terms<double> row{join.rows.df[i], join.rows.dg[i], 0, 0};
        const Terms<double> column{join.columns.df[j], join.columns.dg[j], 0, 0};
        if (join.isPlain()) {
            walk.advance<Metric::Plain>(row, column, 0);
        } else {
            walk.advance<Metric::Normalised>(row, column, join.rows.magnitude[i] * join.columns.magnitude[j]);
        }
    }
    return cost;
}

} // namespace refrain::kernels::discords

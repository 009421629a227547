#include "engine/analyses/motifs/Extent.h"

#include "engine/analyses/motifs/IdleEnds.h"
#include "engine/series/SuggestWindow.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>

namespace refrain::motifs {
namespace {

constexpr std::size_t maxOccurrencesFitted = 24;
constexpr std::int64_t maxOffsets = 1500;
constexpr std::int64_t shortestMotif = 8;

constexpr double minCycleStrength = 0.4;
constexpr double maxCycleChange = 0.15; ///< Over a whole cycle, as a share of that over half of one.

/// A row is kept when its agreement reaches the first, and the share of the set's mean.
constexpr double minAgreement = 0.25;
constexpr double keptAgreementShare = 0.6;
constexpr double maxAgreement = 2;

/// Occurrences are cycles when the distances between them differ by less than this share.
constexpr double maxCycleJitter = 0.1;

/// Offsets from an occurrence's start, `step` apart.
struct Offsets {
    std::int64_t first = 0;
    std::int64_t step = 1;
    std::int64_t count = 0;

    [[nodiscard]] std::int64_t operator[](std::int64_t at) const { return first + at * step; }
};

/// A row for each offset and a column for each occurrence, at one level and size. NaN where there is no value.
Eigen::ArrayXXd overlaid(const Recording& recording, std::size_t column, const Candidate& set, Offsets offsets) {
    const auto count = static_cast<std::int64_t>(std::min(set.positions.size(), maxOccurrencesFitted));
    Eigen::ArrayXXd values(offsets.count, count);
    Eigen::ArrayXd sizes(count);
    for (std::int64_t occurrence = 0; occurrence < count; ++occurrence) {
        for (std::int64_t at = 0; at < offsets.count; ++at) {
            const std::int64_t row = set.positions[occurrence] + offsets[at];
            values(at, occurrence) =
                recording.isComplete(column, {row, row + 1}) ? recording.meanOver(column, {row, row + 1}) : absent;
        }
        const auto own = values.col(occurrence).segment(-offsets.first / offsets.step, set.length / offsets.step);
        values.col(occurrence) -= own.isNaN().select(0.0, own).mean();
        sizes[occurrence] = std::sqrt(own.isNaN().select(0.0, own).square().mean()) + 1e-100;
    }
    return values.rowwise() * (sizes.mean() / sizes).transpose();
}

/// Where the values merely repeat a cycle that is short beside the motif, as its background may.
std::vector<bool> cyclicOffsets(std::span<const double> values, std::int64_t length) {
    std::vector<bool> cyclic(values.size());
    const WindowSuggestion cycle = suggestWindow(values);
    if (!cycle.isPeriod || cycle.strength < minCycleStrength || 5 * cycle.window > 2 * length) {
        return cyclic;
    }
    const auto changeOver = [&](std::int64_t lag) {
        std::vector<double> squares(values.size(), absent);
        for (std::int64_t at = std::max<std::int64_t>(-lag, 0);
             at < std::ssize(values) - std::max<std::int64_t>(lag, 0); ++at) {
            squares[at] = std::pow(values[at + lag] - values[at], 2);
        }
        return smoothed(squares, cycle.window);
    };
    for (const int side : {-1, 1}) {
        const std::vector<double> whole = changeOver(side * cycle.window);
        const std::vector<double> half = changeOver(side * cycle.window / 2);
        for (std::size_t at = 0; at < values.size(); ++at) {
            cyclic[at] = cyclic[at] || whole[at] < maxCycleChange * half[at];
        }
    }
    return cyclic;
}

/// For each offset, the logarithm of how much better than chance the occurrences agree.
Eigen::ArrayXd agreementIn(const Recording& recording, std::size_t column, const Candidate& set, Offsets offsets) {
    const Eigen::ArrayXXd values = overlaid(recording, column, set, offsets);
    const auto occurrences = static_cast<double>(values.cols());
    std::vector<double> means(offsets.count, absent);
    std::vector<double> scatter(offsets.count, absent);
    for (std::int64_t at = 0; at < offsets.count; ++at) {
        const auto present = !values.row(at).isNaN();
        if (const auto count = static_cast<double>(present.count()); count >= std::max(2.0, 0.85 * occurrences)) {
            means[at] = present.select(values.row(at), 0.0).sum() / count;
            scatter[at] = present.select(values.row(at) - means[at], 0.0).square().sum() / (count - 1);
        }
    }
    const double centre = sampledMedian(means);
    std::ranges::transform(means, means.begin(), [&](double mean) { return std::pow(mean - centre, 2); });
    const std::int64_t width = std::max<std::int64_t>(set.length / offsets.step / 16, 3);
    const std::vector<double> signal = smoothed(means, width);
    const std::vector<double> noise = smoothed(scatter, width);
    const auto own = values.middleRows(-offsets.first / offsets.step, set.length / offsets.step);
    const double ownVariance = own.isNaN().select(0.0, own).square().mean();
    const double usual = std::min(recording.usualVariance(column, set.length), ownVariance);
    const double tiny = 1e-4 * ownVariance + 1e-200;
    const std::vector<bool> cyclic = cyclicOffsets({values.data(), means.size()}, set.length / offsets.step);
    Eigen::ArrayXd agreement(offsets.count);
    for (std::int64_t at = 0; at < offsets.count; ++at) {
        const double chance = std::max(usual, signal[at] + noise[at] * (1 - 1 / occurrences));
        agreement[at] = std::isnan(noise[at])
                            ? -10
                            : std::min(std::log((chance + tiny) / (noise[at] + tiny)), cyclic[at] ? 0 : maxAgreement);
    }
    return agreement;
}

/// The lower and upper quartiles of the distances from one occurrence to the next.
std::pair<double, double> spacingOf(std::vector<std::int64_t> positions) {
    std::ranges::sort(positions);
    std::vector<double> gaps(positions.size() - 1);
    std::ranges::transform(std::span(positions).subspan(1), positions, gaps.begin(), std::minus());
    return {nthSmallest(gaps, gaps.size() / 4), nthSmallest(gaps, 3 * gaps.size() / 4)};
}

/// The set's own rows, and as many on either side.
Offsets offsetsAround(const Candidate& set) {
    const std::int64_t step = 3 * set.length / maxOffsets + 1;
    const std::int64_t inside = set.length / step;
    return {-inside * step, step, 3 * inside};
}

RowRange activePart(const Recording& recording, const Candidate& set, Offsets offsets, RowRange extent) {
    // A long set is looked at in coarse steps, and may agree in only one of them.
    if (extent.size() < shortestMotif) {
        return extent;
    }
    std::vector<Eigen::ArrayXXd> columns;
    columns.reserve(set.columns.size());
    for (const std::size_t column : set.columns) {
        columns.push_back(overlaid(recording, column, set, offsets));
    }
    return withoutIdleEnds(columns, extent, 2 * shortestMotif / offsets.step);
}

/// Unless fewer than two occurrences would have room.
void moveTo(const Recording& recording, Candidate& set, Offsets offsets, RowRange extent) {
    Candidate fitted{extent.size() * offsets.step, set.columns, {}, set.contrast, set.evidence, set.score};
    for (const std::int64_t position : set.positions) {
        if (const std::int64_t moved = position + offsets[extent.begin];
            recording.isFree({moved, moved + fitted.length})) {
            fitted.positions.push_back(moved);
        }
    }
    if (fitted.positions.size() >= 2) {
        set = std::move(fitted);
    }
}

} // namespace

void fitExtent(const Recording& recording, Candidate& set) {
    const Offsets offsets = offsetsAround(set);
    const std::int64_t step = offsets.step;
    const std::int64_t inside = offsets.count / 3;
    Eigen::ArrayXd agreement = Eigen::ArrayXd::Zero(offsets.count);
    for (const std::size_t column : set.columns) {
        agreement += agreementIn(recording, column, set, offsets) / static_cast<double>(set.columns.size());
    }
    agreement -= std::max(minAgreement, keptAgreementShare * agreement.segment(inside, inside).mean());
    // Where many rows agree fully, rounding would choose among them, and the answer would depend on the unit.
    agreement -= 1e-4 * Eigen::ArrayXd::LinSpaced(offsets.count, -1, 1.01).abs();

    const std::int64_t longest = static_cast<std::int64_t>(spacingOf(set.positions).first) / step;
    RowRange best{inside, 2 * inside};
    double bestSum = 0;
    for (std::int64_t begin = 0; begin < 2 * inside; ++begin) {
        double sum = 0;
        for (std::int64_t end = begin + 1; end <= std::min(begin + longest, offsets.count); ++end) {
            sum += agreement[end - 1];
            if (sum > bestSum && end > inside && (end - begin) * step >= shortestMotif) {
                bestSum = sum;
                best = {begin, end};
            }
        }
    }
    moveTo(recording, set, offsets, best);
}

void trimIdleEnds(const Recording& recording, Candidate& set) {
    const auto [near, far] = spacingOf(set.positions);
    const bool isEven = far - near <= maxCycleJitter * near;
    // What was far too long was looked at too coarsely.
    for (std::int64_t last = 4 * set.length; 2 * set.length < last;) {
        last = set.length;
        const Offsets offsets = offsetsAround(set);
        const RowRange own{offsets.count / 3, 2 * offsets.count / 3};
        const RowRange active = activePart(recording, set, offsets, own);
        // A few events may come at an even pace by chance.
        const std::int64_t filled = (set.positions.size() >= minCycles ? own : active).size() * offsets.step;
        if (isEven && set.positions.size() > 3 && 2 * static_cast<double>(filled) > near) {
            const std::int64_t lacking = static_cast<std::int64_t>(near) / offsets.step - own.size();
            moveTo(recording, set, offsets, widened(own, lacking / 2));
            return;
        }
        moveTo(recording, set, offsets, active);
    }
}

void centreOnTheMostTypical(const Recording& recording, Candidate& set) {
    const auto count = static_cast<std::int64_t>(std::min(set.positions.size(), maxOccurrencesFitted));
    Eigen::VectorXd likeness = Eigen::VectorXd::Zero(count);
    Eigen::MatrixXd paas(std::min(set.length, paaPoints), count);
    for (const std::size_t column : set.columns) {
        for (std::int64_t at = 0; at < count; ++at) {
            paas.col(at) = recording.paa(column, {set.positions[at], set.positions[at] + set.length});
        }
        likeness += paas.transpose().lazyProduct(Eigen::VectorXd(paas.rowwise().sum()));
    }
    Eigen::Index best = 0;
    likeness.unaryExpr(&withoutRounding).maxCoeff(&best);
    std::swap(set.positions.front(), set.positions[best]);
}

} // namespace refrain::motifs

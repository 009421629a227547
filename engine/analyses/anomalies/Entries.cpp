#include "engine/analyses/anomalies/Entries.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Extents.h"
#include "engine/analyses/anomalies/Ranges.h"
#include "engine/core/Errors.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <queue>
#include <utility>

namespace refrain::anomalies {
namespace {

constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

/// The highest row is sought by blocks of so many.
constexpr std::int64_t blockRows = 32;
/// Less may be the rounding of what was explained.
constexpr float leastScore = 0.05F;

class Cutter {
public:
    Cutter(const Signal& signal, std::vector<Layer> layers, std::vector<Stretch> stretches)
        : m_signal(signal), m_layers(std::move(layers)), m_stretches(std::move(stretches)), m_left(signal.rows.count),
          m_isOpen(signal.rows.count, true), m_owners(signal.rows.count, -1) {
        for (const Layer& layer : m_layers) {
            layer.addTo(m_left, {0, layer.lattice.count}, 1);
        }
        std::ranges::stable_sort(m_stretches, {}, &Stretch::units);
        m_found.scores.resize(signal.rows.judged);
        for (std::int64_t row = 0; row < signal.rows.judged; ++row) {
            m_found.scores[row] = scoreOf({m_left[row].bulk, 0}, row, signal.rows.judged);
        }
        for (const auto& [ranges, score] :
             {std::pair(&signal.rows.normal, 0.0F), {&signal.missing, unknown}, {&signal.masked, unknown}}) {
            for (const RowRange range : *ranges) {
                close(range);
                std::ranges::fill(scoresOver(range), score);
                if (ranges != &signal.missing || range.size() > longestDropout) {
                    m_walls.push_back(range);
                }
            }
        }
        m_walls = mergedRanges(std::move(m_walls));
    }

    ColumnEntries run(std::int64_t wanted, const Task& task) && {
        std::priority_queue<std::pair<float, std::int64_t>>
            blocks; // By their highest score, and their first row negated.
        for (std::int64_t first = 0; first < m_signal.rows.judged; first += blockRows) {
            blocks.emplace(highestIn({first, std::min(first + blockRows, m_signal.rows.judged)}).first, -first);
        }
        while (!blocks.empty()) {
            const auto [stored, first] = blocks.top();
            const float lasting = m_stretches.empty() ? 0 : scoreOf(m_stretches.back());
            if (std::max(stored, lasting) < (std::ssize(m_found.entries) < wanted ? leastScore : confidentScore)) {
                break;
            }
            throwIfStopped(task.stop);
            if (lasting > stored) {
                cutStretch(lasting);
                continue;
            }
            blocks.pop();
            const auto [score, peak] = highestIn({-first, std::min(blockRows - first, m_signal.rows.judged)});
            if (score >= stored) {
                cutAt(peak, score);
            }
            blocks.emplace(score, first);
        }
        creditEntries();
        return std::move(m_found);
    }

private:
    [[nodiscard]] float leftAt(std::int64_t row) const { return scoreOf(m_left[row], row, m_signal.rows.judged); }

    std::span<float> scoresOver(RowRange rows) {
        rows = rows.within({0, m_signal.rows.judged});
        return rows.empty() ? std::span<float>() : std::span(m_found.scores).subspan(rows.begin, rows.size());
    }

    void close(RowRange rows) { std::fill(m_isOpen.begin() + rows.begin, m_isOpen.begin() + rows.end, false); }

    /// Within another entry, only what is confident counts.
    [[nodiscard]] std::pair<float, std::int64_t> highestIn(RowRange rows) const {
        std::pair best(0.0F, rows.begin);
        for (std::int64_t row = rows.begin; row < rows.end; ++row) {
            const float score = m_isOpen[row] ? leftAt(row) : 0;
            best = score > best.first && (m_owners[row] < 0 || score >= confidentScore) ? std::pair(score, row) : best;
        }
        return best;
    }

    /// The rows around this one up to a gap, a mask or the normal rows, or those of the entry that it lies in.
    [[nodiscard]] RowRange limitsAround(std::int64_t row) const {
        if (m_owners[row] >= 0) {
            return m_found.entries[m_owners[row]].rows;
        }
        const std::vector<std::int64_t>& breaks = m_signal.rows.breaks;
        const auto wall = std::ranges::upper_bound(m_walls, row, {}, &RowRange::begin);
        const auto gap = std::ranges::upper_bound(breaks, row);
        return RowRange{wall == m_walls.begin() ? 0 : std::prev(wall)->end,
                        wall == m_walls.end() ? m_signal.rows.judged : wall->begin}
            .within({gap == breaks.begin() ? 0 : *std::prev(gap), gap == breaks.end() ? m_signal.rows.judged : *gap});
    }

    /// A slight anomaly extends as far as its score stays high.
    [[nodiscard]] RowRange plateauAround(std::int64_t peak, float score, RowRange limits) const {
        RowRange rows{peak, peak + 1};
        const auto isHigh = [&](std::int64_t row) {
            return m_owners[row] == m_owners[peak] && leftAt(row) >= plateauShare * score;
        };
        while (rows.begin > limits.begin && isHigh(rows.begin - 1)) {
            --rows.begin;
        }
        while (rows.end < limits.end && isHigh(rows.end)) {
            ++rows.end;
        }
        return rows;
    }

    /// The clearest stretch of which these rows are a good part, or an edge.
    [[nodiscard]] const Stretch* stretchBehind(RowRange rows) const {
        const auto isBehind = [&](const Stretch& each) {
            const RowRange own = each.rows;
            const bool isEdge = rows.within(widened(own, -own.size() / briefWithin)) != rows && isStep(m_signal, rows);
            return (each.units >= shiftBehind || each.feature == Feature::Stuck) && overlap(widened(own, 2), rows) &&
                   rows.size() <= 2 * own.size() && (isEdge || 4 * own.within(rows).size() >= own.size());
        };
        const auto found = std::ranges::find_if(m_stretches.rbegin(), m_stretches.rend(), isBehind);
        return found == m_stretches.rend() ? nullptr : &*found;
    }

    /// What the windows over `peak` saw, by detector. The first is from `shownBy`, if there is one.
    [[nodiscard]] std::vector<Sign> signsAt(std::int64_t peak, float score, const Layer* shownBy) const {
        const Sum all = m_left[peak];
        const double ofBulk = std::min(scoreOf({all.bulk, 0}, peak, m_signal.rows.judged), score);
        const auto partOf = [&](const WindowSum& window) {
            return (all.bulk > 0 ? ofBulk * window.sum.bulk / all.bulk : 0) +
                   (all.lead > 0 ? (score - ofBulk) * window.sum.lead / all.lead : 0);
        };
        std::vector<Sign> signs;
        std::vector<Sign> byDetector;
        for (const Layer& layer : m_layers) {
            const RowRange over = layer.over(peak);
            const auto own = std::span(layer.windows).subspan(over.begin, over.size());
            const auto best = std::ranges::max_element(own, {}, partOf);
            if (const double sum = std::transform_reduce(own.begin(), own.end(), 0.0, std::plus(), partOf); sum > 0) {
                const Sign& sign =
                    signs.emplace_back(best->feature, layer.lattice.rowsOf(over.begin + (best - own.begin())),
                                       best->value, layer.usual.at(static_cast<std::size_t>(best->feature)),
                                       sum / static_cast<double>(std::ranges::count_if(own, &WindowSum::isUsable)));
                if (&layer == shownBy) {
                    byDetector.emplace_back(sign).score = 0;
                }
            }
        }
        std::ranges::stable_sort(signs, std::greater(), &Sign::score);
        for (const Sign& sign : signs) {
            if (const auto same = std::ranges::find(byDetector, sign.detector(), &Sign::detector);
                same != byDetector.end()) {
                same->score += sign.score;
            } else {
                byDetector.push_back(sign);
            }
        }
        return byDetector;
    }

    void cutAt(std::int64_t peak, float score) {
        const RowRange limits = limitsAround(peak);
        Extent extent = clearExtent(m_layers, peak, limits);
        if (extent.shownBy == nullptr) {
            extent.rows = plateauAround(peak, score, limits);
        } else if (m_layers.size() > 1) {
            extent.rows = withItsReturn(m_signal, m_layers[1], extent.rows, limits);
        }
        ColumnEntry entry{extent.rows, peak, score, signsAt(peak, score, extent.shownBy)};
        if (const Stretch* behind = m_owners[peak] < 0 ? stretchBehind(extent.rows) : nullptr) {
            const Sign sign = signOf(*behind, 0);
            std::erase_if(entry.signs, [&](const Sign& each) { return each.detector() == sign.detector(); });
            entry.signs.insert(
                entry.signs.begin(),
                signOf(*behind, score - std::transform_reduce(entry.signs.begin(), entry.signs.end(), 0.0, std::plus(),
                                                              std::mem_fn(&Sign::score))));
            // The step into a stretch may score highest in the row beside it.
            const std::int64_t inside = std::clamp(peak, behind->rows.begin, behind->rows.end - 1);
            const bool isFree =
                inside >= limits.begin && inside < limits.end && m_isOpen[inside] && m_owners[inside] < 0;
            entry.peak = isFree ? inside : peak;
            entry.rows = hullOf(behind->rows, {entry.peak, entry.peak + 1}).within(limits);
        }
        const RowRange rows = hullOf(hullOf(entry.rows, extent.rows), {peak, peak + 1});
        explain(rows, !entry.signs.empty() && place(std::move(entry)));
        m_isOpen[peak] = m_isOpen[peak] && leftAt(peak) < score;
    }

    void cutStretch(float score) {
        const Stretch stretch = m_stretches.back();
        m_stretches.pop_back();
        std::int64_t peak = (stretch.rows.begin + stretch.rows.end) / 2;
        while (peak < stretch.rows.end && (!m_isOpen[peak] || m_owners[peak] >= 0)) {
            ++peak;
        }
        if (peak < stretch.rows.end) {
            const RowRange rows = stretch.rows.within({0, m_signal.rows.judged});
            explain(rows, place({rows, peak, score, {signOf(stretch, score)}}));
        }
    }

    static Sign signOf(const Stretch& stretch, double score) {
        return {stretch.feature, stretch.rows, stretch.units, 0, std::max(score, 0.0)};
    }

    /// Lists it, or joins it to a neighbour of its size. Returns whether a brief entry may yet lie within it.
    bool place(ColumnEntry entry) {
        const std::int32_t host = m_owners[entry.peak];
        if (host >= 0 && 4 * entry.rows.size() > m_found.entries[host].rows.size()) {
            return false;
        }
        auto owner = static_cast<std::int32_t>(m_found.entries.size());
        const RowRange around =
            widened(entry.rows, 1 + entry.rows.size() / rowsPerJoiningGap).within(limitsAround(entry.peak));
        for (std::int64_t row = around.begin; row < around.end; ++row) {
            const std::int32_t other = m_owners[row];
            if (other < 0 || other == host || other == owner) {
                continue;
            }
            const RowRange theirs = m_found.entries[other].rows;
            const bool isWithin = theirs.within(entry.rows) == theirs && 4 * theirs.size() <= entry.rows.size();
            if (!isWithin && entry.score >= confidentScore && std::cmp_equal(owner, m_found.entries.size()) &&
                std::max(theirs.begin - entry.rows.end, entry.rows.begin - theirs.end) <=
                    std::min(theirs.size(), entry.rows.size()) / rowsPerJoiningGap) {
                owner = other;
            } else if (!isWithin || entry.score < confidentScore) {
                entry.rows = entry.rows.within(row < entry.peak ? RowRange{row + 1, entry.rows.end}
                                                                : RowRange{entry.rows.begin, row});
            }
        }
        const RowRange rows = entry.rows;
        if (std::cmp_equal(owner, m_found.entries.size())) {
            m_found.entries.push_back(std::move(entry));
        }
        ColumnEntry& own = m_found.entries[owner];
        own.rows = hullOf(own.rows, rows);
        std::replace(m_owners.begin() + own.rows.begin, m_owners.begin() + own.rows.end, host, owner);
        return own.score >= confidentScore && host < 0 && rows.size() >= 2 * briefWithin;
    }

    /// Within a lasting fault, short windows keep what they have over its own.
    void explain(RowRange rows, bool isLasting) {
        for (Layer& layer : m_layers) {
            const RowRange near = windowsNear(layer.lattice, rows);
            const bool isShort = isLasting && layer.lattice.length * briefWithin <= rows.size();
            const RowRange inner =
                isShort ? layer.lattice.inside(widened(rows, -2 * layer.lattice.length - 4)) : RowRange();
            std::vector<double> sums;
            std::vector<double> clarities;
            for (std::int64_t at = inner.begin; at < inner.end; at += inner.size() / 256 + 1) {
                sums.push_back(layer.windows[at].sum.bulk);
                clarities.push_back(layer.windows[at].clarity);
            }
            const auto ownSum = static_cast<float>(2 * quantileOf(std::move(sums), bulkShare));
            const auto ownClarity = static_cast<float>(quantileOf(std::move(clarities), bulkShare));
            const RowRange led = widened(near, leadReach / layer.lattice.stride + 1).within({0, layer.lattice.count});
            layer.addTo(m_left, led, -1);
            for (WindowSum& window : std::span(layer.windows).subspan(led.begin, led.size())) {
                window.sum.lead = 0;
            }
            for (std::int64_t at = near.begin; at < near.end; ++at) {
                WindowSum& window = layer.windows[at];
                const bool keeps = at >= inner.begin && at < inner.end;
                window.sum = {keeps ? std::max(window.sum.bulk - ownSum, 0.0F) : 0, 0};
                window.clarity = keeps ? window.clarity - ownClarity : unknown;
            }
            layer.addTo(m_left, led, 1);
        }
        std::erase_if(m_stretches,
                      [&](const Stretch& each) { return 4 * each.rows.within(rows).size() >= each.rows.size(); });
        if (!isLasting) {
            close(rows);
        }
    }

    /// So far a row has its score for the bulk alone. A confident lead counts for its peak, and a stretch for all its
    /// rows.
    void creditEntries() {
        for (const ColumnEntry& entry : m_found.entries) {
            const auto score = static_cast<float>(entry.score);
            if (score < confidentScore) {
                continue;
            }
            const float lacking = std::max(score - m_found.scores[entry.peak], 0.0F);
            for (float& own : scoresOver(isOfStretch(entry.signs.front().feature) ? entry.rows : RowRange())) {
                own = own < score ? std::min(own + lacking, score) : own;
            }
            m_found.scores[entry.peak] = std::max(m_found.scores[entry.peak], score);
        }
    }

    const Signal& m_signal;
    std::vector<Layer> m_layers;
    std::vector<Stretch> m_stretches;
    std::vector<Sum> m_left;            ///< For each row, what no entry explains yet.
    std::vector<bool> m_isOpen;         ///< Whether it may be a peak.
    std::vector<std::int32_t> m_owners; ///< The innermost entry that it lies in, or -1.
    std::vector<RowRange> m_walls;
    ColumnEntries m_found;
};

} // namespace

ColumnEntries cutEntries(const Signal& signal, std::vector<Layer> layers, std::vector<Stretch> stretches,
                         std::int64_t wanted, const Task& task) {
    return Cutter(signal, std::move(layers), std::move(stretches)).run(wanted, task);
}

} // namespace refrain::anomalies

#include "engine/analyses/motifs/Occurrences.h"

#include "engine/analyses/motifs/Gather.h"
#include "engine/analyses/motifs/Score.h"
#include "engine/core/Errors.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>

namespace refrain::motifs {
namespace {

constexpr std::array scannedStretches{0.78, 0.88, 1.13, 1.28};
constexpr double widestStretch = 1.4;

/// A length of its own must match this much better than the set's, as a contrast, or noise would choose it.
constexpr double leastGain = 0.25;
/// As a contrast too: further occurrences lie within this of the set, and the next match this far beyond them.
constexpr double clearGap = 0.5;
constexpr double minScannedCorrelation = 0.6;
constexpr int mostMisses = 8;

struct Fit {
    RowRange rows;
    double correlation = 0;
};

/// The set's first window, to compare with rows of any length.
class ElasticPattern {
public:
    ElasticPattern(const Recording& recording, const Candidate& set) : m_recording(recording), m_set(set) {
        for (const std::size_t column : set.columns) {
            m_shapes.push_back(shapeOf(column, {set.positions[0], set.positions[0] + set.length}));
        }
    }

    [[nodiscard]] Fit at(RowRange rows) const {
        const double stretch = static_cast<double>(rows.size()) / static_cast<double>(m_set.length);
        Fit fit{rows};
        // Plots show every occurrence at the set's length.
        if (stretch > widestStretch || stretch * widestStretch < 1 || rows.begin + m_set.length > m_recording.rows()) {
            return fit;
        }
        for (std::size_t at = 0; at < m_shapes.size(); ++at) {
            fit.correlation +=
                m_shapes[at].dot(shapeOf(m_set.columns[at], rows)) / static_cast<double>(m_shapes.size());
        }
        return fit;
    }

    /// Moves the ends, alone and together, by ever smaller steps.
    [[nodiscard]] Fit near(RowRange rows) const {
        constexpr std::array<std::pair<int, int>, 8> moves{
            {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, 1}, {-1, 1}, {1, -1}}};
        Fit best = at(rows);
        for (std::int64_t step = m_set.length / 16 + 1; step > m_set.length / 256;) {
            const RowRange from = best.rows;
            for (const auto& [first, last] : moves) {
                const Fit other = at({from.begin + first * step, from.end + last * step});
                best = other.correlation > best.correlation ? other : best;
            }
            step = best.rows == from ? step / 2 : step;
        }
        return best;
    }

private:
    [[nodiscard]] Paa shapeOf(std::size_t column, RowRange rows) const {
        // Each point spans two rows, so that parting a row smooths little.
        Paa shape = Paa::Zero(std::clamp<std::int64_t>(m_set.length / 2, shortestWindow, paaPoints));
        if (m_recording.hasShape(column, rows)) {
            m_recording.meansOver(column, rows, {shape.data(), static_cast<std::size_t>(shape.size())});
            shape.array() -= shape.mean();
        }
        return shape.normalized();
    }

    const Recording& m_recording;
    const Candidate& m_set;
    std::vector<Paa> m_shapes;
};

/// The rows that the occurrences have, by their starts.
class Taken {
public:
    void add(RowRange rows) { m_ends[rows.begin] = rows.end; }
    void remove(RowRange rows) { m_ends.erase(rows.begin); }

    [[nodiscard]] bool hasRoomFor(RowRange rows) const {
        const auto isApart = [rows](const std::pair<const std::int64_t, std::int64_t>& other) {
            return rows.within({other.first, other.second}).size() <=
                   sharedRowsOf(std::min(rows.size(), other.second - other.first));
        };
        const auto next = m_ends.lower_bound(rows.begin);
        return (next == m_ends.end() || isApart(*next)) && (next == m_ends.begin() || isApart(*std::prev(next)));
    }

private:
    std::map<std::int64_t, std::int64_t> m_ends;
};

/// Where the pattern, stretched to that length, roughly matches.
std::vector<Fit> stretchedMatches(const Recording& recording, const Candidate& set, std::int64_t length, double least) {
    Scan scan(recording, length);
    std::vector<float> sums(scan.windows());
    for (const std::size_t column : set.columns) {
        scan.add(column, {set.positions[0], set.positions[0] + set.length}, sums);
    }
    const auto columns = static_cast<double>(set.columns.size());
    std::vector<Fit> found;
    for (std::int64_t at = 0; at < scan.windows(); ++at) {
        if (isPeakAbove(sums, at, static_cast<float>(least * columns))) {
            found.push_back({{at * scan.step(), at * scan.step() + length}, sums[at] / columns});
        }
    }
    return found;
}

/// Those that are about as close as the set's `usual` one, if they end at a gap as a set does.
std::vector<Fit> furtherOccurrences(const Recording& recording, const Candidate& set, const ElasticPattern& pattern,
                                    double usual, Taken taken, const std::stop_token& stop) {
    const double least = std::max(0.7 * usual, minScannedCorrelation);
    std::vector<Fit> rough;
    for (const double stretch : scannedStretches) {
        throwIfStopped(stop);
        if (const std::int64_t length = std::llround(stretch * static_cast<double>(set.length));
            length >= shortestWindow && length <= recording.rows()) {
            std::ranges::copy(stretchedMatches(recording, set, length, least), std::back_inserter(rough));
        }
    }
    std::ranges::stable_sort(rough, std::greater(), &Fit::correlation);
    const auto isClose = [usual](const Fit& fit) { return contrastOf(usual, fit.correlation) <= clearGap; };
    std::vector<Fit> fitted;
    int misses = 0;
    for (auto next = rough.begin(); next != rough.end() && misses < mostMisses; ++next) {
        if (const Fit own = taken.hasRoomFor(next->rows) ? pattern.near(next->rows) : Fit();
            !own.rows.empty() && taken.hasRoomFor(own.rows)) {
            taken.add(fitted.emplace_back(own).rows);
            misses += isClose(own) ? 0 : 1;
        }
    }
    fitted.push_back({{}, least});
    std::ranges::stable_sort(fitted, std::greater(), &Fit::correlation);
    std::size_t kept = 0;
    double widest = clearGap;
    for (std::size_t count = 1; count < fitted.size() && !fitted[count - 1].rows.empty() && isClose(fitted[count - 1]);
         ++count) {
        const double gap = contrastOf(fitted[count - 1].correlation, fitted[count].correlation);
        kept = gap > widest ? count : kept;
        widest = std::max(widest, gap);
    }
    fitted.resize(kept);
    return fitted;
}

} // namespace

std::vector<RowRange> occurrencesOf(const Recording& recording, const Candidate& set, const std::stop_token& stop) {
    const ElasticPattern pattern(recording, set);
    std::vector<RowRange> all = set.windows();
    Taken taken;
    for (const RowRange rows : all) {
        taken.add(rows);
    }
    std::vector<double> correlations;
    for (RowRange& rows : std::span(all).subspan(1)) {
        throwIfStopped(stop);
        taken.remove(rows);
        const Fit rigid = pattern.at(rows);
        const Fit own = pattern.near(rows);
        const bool isBetter = contrastOf(own.correlation, rigid.correlation) > leastGain && taken.hasRoomFor(own.rows);
        taken.add(rows = isBetter ? own.rows : rows);
        correlations.push_back(isBetter ? own.correlation : rigid.correlation);
    }
    if (set.evidence < clearEvidence) {
        return all;
    }
    const double usual = medianOf(std::move(correlations));
    for (const Fit& fit : furtherOccurrences(recording, set, pattern, usual, std::move(taken), stop)) {
        all.push_back(fit.rows);
    }
    return all;
}

} // namespace refrain::motifs

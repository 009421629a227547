// Long stretches with another level, spread or trend than the rest, each with its start and its end.
#include "engine/analyses/anomalies/Features.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Ranges.h"
#include "engine/stats/LineFit.h"
#include "engine/stats/Moving.h"
#include "engine/stats/Quantile.h"
#include "engine/stats/Runs.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace refrain::anomalies {
namespace {

constexpr std::int64_t maxBins = 256;
constexpr std::int64_t minBins = 24;
constexpr double shortestShift = 3; ///< In bins. The features of windows see shorter ones.
constexpr double shortestTrend = 10;
constexpr int maxShifts = 3;

/// Fits a straight line plus a step up and back to binned values.
class ShiftSearch {
public:
    ShiftSearch(const Signal& signal, const std::vector<double>& bins, std::int64_t width, double shortest)
        : m_signal(signal), m_width(width), m_shortest(shortest),
          m_rest(Eigen::Map<const Eigen::ArrayXd>(bins.data(), std::ssize(bins))),
          m_present(m_rest.isNaN().select(0.0, Eigen::ArrayXd::Ones(m_rest.size()))),
          m_time(Eigen::ArrayXd::LinSpaced(m_rest.size(), 0, 1)) {
        for (Eigen::Index bin = 0; bin < m_rest.size(); ++bin) {
            m_present[bin] = isMasked(rowsOf({bin, bin + 1})) ? 0 : m_present[bin];
        }
        m_time = m_present * (m_time - (m_present * m_time).sum() / m_present.sum());
        m_rest = withoutLine(m_rest);
    }

    std::vector<Stretch> run(Feature feature, double negligible) {
        std::vector<Stretch> peaks;
        std::vector<RowRange> taken;
        while (m_present.sum() >= minBins && std::ssize(taken) < maxShifts) {
            const RowRange bins = bestShift(taken);
            if (bins.empty()) {
                break;
            }
            Eigen::ArrayXd shape = Eigen::ArrayXd::Zero(m_rest.size());
            shape.segment(bins.begin, bins.size()) = m_present.segment(bins.begin, bins.size());
            shape = withoutLine(shape);
            const double height = (shape * m_rest).sum() / shape.square().sum();
            // A slow swell, such as a summer, also fits a step up and back, but has no edge.
            const double abruptness = std::fmax(stepAt(bins.begin) / height, -stepAt(bins.end) / height);
            // Most of its bins must show it, so that two spikes make no shift.
            const Eigen::ArrayXd own = m_rest.segment(bins.begin, bins.size());
            const double evenness = medianOf({own.begin(), own.end()}) / own.mean();
            m_rest -= height * shape;
            taken.push_back(bins);
            peaks.push_back(
                {feature, rowsOf(bins),
                 height * height * shape.square().sum() *
                     std::pow(std::clamp(std::fmax(std::fmin(abruptness, evenness), 0.0) / 0.7, 0.0, 1.0), 4)});
        }
        for (Stretch& peak : peaks) {
            peak.units /= confidentShift * (feature == Feature::TrendShift ? 2 : 1) *
                          (longRunVariance() + negligible * negligible);
        }
        return peaks;
    }

private:
    [[nodiscard]] bool isMasked(RowRange rows) const { return touches(m_signal.masked, rows); }

    [[nodiscard]] RowRange rowsOf(RowRange bins) const {
        return {bins.begin * m_width, bins.end == m_rest.size() ? m_signal.rows.count : bins.end * m_width};
    }

    [[nodiscard]] Eigen::ArrayXd withoutLine(const Eigen::ArrayXd& values) const {
        const Eigen::ArrayXd known = (m_present > 0).select(values, absent);
        const LineFit line({known.data(), static_cast<std::size_t>(known.size())}, {0, known.size()});
        const auto last = static_cast<double>(known.size() - 1);
        return (m_present > 0).select(values - Eigen::ArrayXd::LinSpaced(known.size(), line.at(0), line.at(last)), 0.0);
    }

    /// The rise across the few bins around `edge`. NaN at an end.
    [[nodiscard]] double stepAt(std::int64_t edge) const {
        const auto meanOver = [this](RowRange bins) {
            bins = bins.within({0, m_rest.size()});
            return bins.empty() ? absent
                                : m_rest.segment(bins.begin, bins.size()).sum() /
                                      m_present.segment(bins.begin, bins.size()).sum();
        };
        return meanOver({edge + 1, edge + 6}) - meanOver({edge - 6, edge - 1});
    }

    [[nodiscard]] RowRange bestShift(const std::vector<RowRange>& taken) const {
        const std::int64_t size = m_rest.size();
        const double all = m_present.sum();
        const double allTime = m_time.square().sum();
        RowRange best;
        double bestGain = 0;
        for (std::int64_t begin = 1; begin < size; ++begin) {
            double sum = 0;
            double count = 0;
            double time = 0;
            for (std::int64_t end = begin + 1; end <= size && isFree(end - 1, taken); ++end) {
                sum += m_rest[end - 1];
                count += m_present[end - 1];
                time += m_time[end - 1];
                const double freedom = count - count * count / all - time * time / allTime;
                const bool fits = count >= m_shortest && (count <= 0.6 * all || (end == size && count <= 0.9 * all));
                if (fits && sum * sum > bestGain * freedom && freedom > 1) {
                    bestGain = sum * sum / freedom;
                    best = {begin, end};
                }
            }
        }
        return best;
    }

    [[nodiscard]] bool isFree(std::int64_t bin, const std::vector<RowRange>& taken) const {
        const RowRange rows = rowsOf({bin, bin + 1});
        return !touches(m_signal.rows.normal, rows) && !isMasked(rows) &&
               std::ranges::none_of(taken, [bin](RowRange bins) { return bins.begin <= bin && bin < bins.end; });
    }

    /// Noise that drifts makes long stretches differ by chance, and so counts for more.
    [[nodiscard]] double longRunVariance() const {
        const Eigen::Index pairs = m_rest.size() - 1;
        const double squares = m_rest.square().sum();
        const double memory =
            std::clamp((m_rest.head(pairs) * m_rest.tail(pairs)).sum() / (squares + 1e-300), 0.0, 0.98);
        return squares / m_present.sum() * (1 + memory) / (1 - memory);
    }

    const Signal& m_signal;
    std::int64_t m_width;
    double m_shortest;
    Eigen::ArrayXd m_rest;
    Eigen::ArrayXd m_present;
    Eigen::ArrayXd m_time;
};

/// Runs of one value, but for those of the column's baseline, and of a value that the normal rows also hold.
std::vector<Stretch> stuckStretches(const Signal& signal) {
    const std::vector<Run> runs = stuckRuns(signal.raw);
    StuckRule rule;
    if (!runs.empty()) {
        forEachRun(signal.raw, [&](const Run& run) { rule.learn(run); });
    }
    struct Held {
        std::int64_t runs = 0;
        std::int64_t rows = 0;
        bool isNormal = false;
    };
    std::map<double, Held> held;
    for (const Run& run : runs) {
        Held& own = held[run.value];
        own = {own.runs + 1, own.rows + run.count, own.isNormal || touches(signal.rows.normal, run.rows)};
    }
    std::vector<Stretch> stretches;
    const auto least = static_cast<double>(rule.minCount());
    for (const Run& run : runs) {
        const Held& own = held[run.value];
        const double share = static_cast<double>(own.rows) / static_cast<double>(signal.rows.count);
        const bool isBaseline = share > (own.runs > 1 || run.value == 0 ? 0.3 : 0.7);
        if (!own.isNormal && !isBaseline && !touches(signal.masked, run.rows) && signal.rows.mask.minAmplitude <= 0) {
            stretches.push_back({Feature::Stuck, run.rows, static_cast<double>(run.count) / least / confidentRun});
        }
    }
    return stretches;
}

/// Moves each edge by up to two bins, to the row that best parts the values inside from those outside.
RowRange sharpened(RowRange rows, std::span<const float> values, std::int64_t width, std::int64_t judged) {
    const auto meanOver = [&](RowRange range) {
        range = range.within({0, judged});
        return std::accumulate(values.begin() + range.begin, values.begin() + range.end, 0.0) /
               static_cast<double>(range.size());
    };
    const auto moved = [&](std::int64_t edge) {
        if (edge >= judged) {
            return judged;
        }
        const std::int64_t reach = std::min(6 * width, rows.size());
        const double before = meanOver({edge - reach, edge});
        const double after = meanOver({edge, edge + reach});
        const RowRange near = widened({edge, edge}, std::min(2 * width, rows.size() / 3)).within({0, judged});
        double misfit = 0;
        std::pair best(0.0, near.begin);
        for (std::int64_t row = near.begin; row < near.end; ++row) {
            misfit += (values[row] - (before + after) / 2) * (after - before);
            best = std::min(best, {misfit, row + 1});
        }
        return best.second;
    };
    return {moved(rows.begin), moved(rows.end)};
}

} // namespace

std::vector<Stretch> stretchFeatures(const Signal& signal) {
    std::vector<Stretch> found = stuckStretches(signal);
    const std::int64_t width = std::max((signal.rows.count + maxBins - 1) / maxBins,
                                        std::clamp<std::int64_t>(signal.rows.count / (2 * minBins), 1, 4));
    std::vector<double> levels(signal.rows.count / width);
    std::vector<double> spreads(levels.size());
    if (std::ssize(levels) < minBins) {
        return found;
    }
    for (std::int64_t bin = 0; bin < std::ssize(levels); ++bin) {
        const RowRange own{bin * width, (bin + 1) * width};
        const bool isThere = 2 * std::ranges::count_if(signal.raw.subspan(own.begin, width),
                                                       [](double value) { return std::isfinite(value); }) >=
                             width;
        levels[bin] = isThere ? signal.meanOver(own) : absent;
        spreads[bin] = isThere ? signal.stepOver(own) : absent;
    }
    const double spread = std::fmax(sampledMedian(spreads), 0.0);
    const double least = RunningMean(spreads).over({0, std::ssize(spreads)}) / 4 + negligibleOver(signal, width);
    std::ranges::transform(spreads, spreads.begin(), [least](double each) { return std::log(each + least); });
    std::vector<double> slopes(levels.size(), absent);
    std::ranges::transform(std::span(levels).subspan(1), levels, slopes.begin() + 1, std::minus());

    const auto read = [&](Feature feature, const std::vector<double>& bins, double negligible) {
        for (Stretch stretch :
             ShiftSearch(signal, bins, width, feature == Feature::TrendShift ? shortestTrend : shortestShift)
                 .run(feature, negligible)) {
            if (feature != Feature::TrendShift) {
                const RowRange rows =
                    sharpened(stretch.rows, feature == Feature::LevelShift ? signal.values : signal.steps, width,
                              signal.rows.judged);
                stretch.rows = touches(signal.masked, rows) || touches(signal.rows.normal, rows) ? stretch.rows : rows;
                if (signal.rows.normal.empty() && 2 * rows.size() > signal.rows.judged &&
                    rows.end == signal.rows.judged) {
                    stretch.feature = feature == Feature::LevelShift ? Feature::LevelChange : Feature::SpreadChange;
                    stretch.rows = {std::max<std::int64_t>(stretch.rows.begin - 1, 0), stretch.rows.begin + 1};
                }
            }
            found.push_back(stretch);
        }
    };
    // A shift must also be large enough to see: that a long stretch differs at all is no anomaly.
    read(Feature::LevelShift, levels, 0.25);
    read(Feature::SpreadShift, spreads, 0.25);
    read(Feature::TrendShift, slopes, spread / 20 + 0.001);
    return found;
}

} // namespace refrain::anomalies

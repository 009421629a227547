#include "engine/live/Watcher.h"

#include "engine/core/Errors.h"
#include "engine/live/LevelTrack.h"
#include "engine/live/NoveltyTrack.h"
#include "engine/live/Pace.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/series/SuggestWindow.h"
#include "engine/stats/Moving.h"
#include "engine/stats/Quantile.h"
#include "engine/stats/Runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace refrain {
namespace {

using namespace live;

constexpr std::int64_t rowsToLearnFrom = 512;
constexpr std::int64_t windowsToLearnFrom = 4;
/// The suggested window is looked for again whenever the stream has doubled, up to here.
constexpr std::int64_t lastSuggestionAt = 65'536;
constexpr std::int64_t briefWindow = 6;
constexpr std::int64_t minSuggestedWindow = 24;
constexpr std::int64_t maxBridged = 64;

/// The anomaly list's features of a window alone.
constexpr std::array<std::string_view, 3> gauges{"level", "spread", "roughness"};

/// The last two are logarithms. NaN when the window misses a value, and for those when it is mostly still.
std::array<double, gauges.size()> readingsOf(std::span<const double> values) {
    const auto count = static_cast<double>(values.size());
    double bends = 0;
    double moving = 0;
    for (std::size_t row = 2; row < values.size(); ++row) {
        bends += bendAt(values[row - 2], values[row - 1], values[row]);
        moving += values[row] != values[row - 1] ? 1 : 0;
    }
    const double spread = std::sqrt(centredSquares(values) / count);
    const auto logarithm = [&](double size) { return 4 * moving > count ? std::log(size + 1e-6 * spread) : absent; };
    return {std::reduce(values.begin(), values.end()) / count, logarithm(spread), logarithm(bends / (count - 2))};
}

/// One wild value would drown the rhythm.
std::vector<double> tamed(std::vector<double> values) {
    const double low = quantileOf(values, 0.005);
    const double high = quantileOf(values, 0.995);
    for (double& value : values) {
        value = low < high ? std::clamp(value, 2 * low - high, 2 * high - low) : value;
    }
    return values;
}

/// The rows that hold most of the difference between a window and its match.
RowRange whereTheyDiffer(std::span<const double> window, std::span<const double> match) {
    std::vector<double> offsets(window.size());
    std::ranges::transform(window, match, offsets.begin(), std::minus());
    // What is new has only just arrived, so the first half gives the level.
    const double level = medianOf({offsets.begin(), offsets.begin() + std::ssize(offsets) / 2});
    std::ranges::transform(offsets, offsets.begin(),
                           [&](double offset) { return (offset - level) * (offset - level); });
    const double mean = std::reduce(offsets.begin(), offsets.end()) / static_cast<double>(offsets.size());
    RowRange best{0, std::ssize(offsets)};
    double bestSum = 0;
    double sum = 0;
    for (std::int64_t begin = 0, row = 0; row < std::ssize(offsets); ++row) {
        if (sum += offsets[row] - mean; sum <= 0) {
            sum = 0;
            begin = row + 1;
        } else if (sum > bestSum) {
            bestSum = sum;
            best = {begin, row + 1};
        }
    }
    return best;
}

} // namespace

class Watcher::State {
public:
    explicit State(const WatchOptions& options)
        : m_options(options), m_rowPace(options.history), m_valuePace(options.history) {}

    [[nodiscard]] std::int64_t window() const { return m_tracks.empty() ? 0 : m_tracks.front().window(); }

    [[nodiscard]] std::int64_t rows() const { return m_rows; }

    void add(double value, double time) {
        if (m_rowPace.happen(time)) {
            giveUpBridging();
            interrupt();
        }
        ++m_rows;
        wait(time);
        if (!std::isfinite(value)) {
            // A column that has a value only now and then has longer dropouts.
            if (m_rows - m_lastValueRow > 1 + std::clamp(2 * m_rows / (m_values + 1), maxDropout, maxBridged)) {
                giveUpBridging();
            }
            return;
        }
        const double before = m_history.values.empty() ? std::nan("") : m_history.values.back();
        for (const std::int64_t from = m_history.end() - 1; m_history.end() < m_rows - 1;) {
            m_history.bridged.push_back(m_history.end());
            const double share = static_cast<double>(m_history.end() - from) / static_cast<double>(m_rows - 1 - from);
            append(std::lerp(before, value, share));
        }
        if (const Run ended = m_run.add(m_history.end(), value); ended.count > 0) {
            m_stuck.learn(ended);
            m_longestRun = std::max(m_longestRun, ended.count);
        }
        append(value);
        m_valuePace.happen(time);
        m_lastValueRow = m_rows - 1;
        ++m_values;
        m_isSilent = false;
    }

    void wait(double time) {
        const double waited = m_valuePace.wait(time);
        if (!(waited > m_valuePace.limit()) || std::exchange(m_isSilent, true)) {
            return;
        }
        flush();
        // With no row that lacks a value, it is told on the rows around it.
        const std::int64_t position = m_lastValueRow + (m_rows - m_lastValueRow > 2 ? 1 : 0);
        m_found.push_back({position,
                           m_rows - position,
                           std::min(waited / m_valuePace.limit(), maxScore),
                           {fmt::format("No value for {}, where one every {} is usual.", lengthText(waited),
                                        lengthText(m_valuePace.usualStep()))},
                           m_valuePace.last()});
    }

    void flush() {
        judgeShapes();
        release();
    }

    std::vector<Novelty> take() { return std::exchange(m_found, {}); }

private:
    static constexpr double maxScore = 1000;

    [[nodiscard]] std::string lengthText(double length) const {
        if (m_options.clock == WatchClock::Rows) {
            return length < 1.5 ? "row" : fmt::format("{:.0f} rows", length);
        }
        // The usual step is a moving mean, and a time in seconds since 1970 has lost its last digits.
        const double unit = std::pow(10.0, std::floor(std::log10(length)) - 1);
        const double rounded = std::round(length / std::min(unit, 1.0)) * std::min(unit, 1.0);
        return m_options.clock == WatchClock::Seconds ? durationText(rounded) : fmt::format("{:.6g}", rounded);
    }

    /// The latest rows wait to be bridged by a line to the next value. Now they stay missing.
    void giveUpBridging() {
        while (m_history.end() < m_rows) {
            append(std::nan(""));
        }
    }

    /// No window reaches across this point, so the last before it and the first after it are judged out of turn.
    void interrupt() {
        if (m_wholeFrom < m_history.end()) {
            judgeShapes();
        }
        m_wholeFrom = m_history.end();
    }

    void judgeShapes() {
        std::ranges::for_each(m_tracks, [this](NoveltyTrack& track) { judge(track); });
    }

    void append(double value) {
        if (std::isnan(value)) {
            interrupt();
            ++m_wholeFrom;
        }
        // In steps, so that forgetting costs little.
        if (std::ssize(m_history.values) >= m_options.history + m_options.history / 8) {
            const std::int64_t spent = std::ssize(m_history.values) - m_options.history;
            m_history.values.erase(m_history.values.begin(), m_history.values.begin() + spent);
            m_history.first += spent;
            m_history.bridged.erase(m_history.bridged.begin(),
                                    std::ranges::lower_bound(m_history.bridged, m_history.first));
        }
        m_history.values.push_back(value);
        for (NoveltyTrack& track : m_tracks) {
            track.follow(m_history);
        }
        const std::int64_t rows = m_history.end();
        if (rows == m_nextChoice) {
            chooseTracks();
        }
        if (m_tracks.empty()) {
            return;
        }
        for (NoveltyTrack& track : m_tracks) {
            if (rows % std::max<std::int64_t>(track.window() / 8, 2) == 0 || rows - m_wholeFrom == track.window()) {
                judge(track);
            }
        }
        judgeRun();
        if (rows % levelStep() == 0) {
            judgeGauges();
        }
        if (m_pending && rows >= m_dueAt) {
            release();
        }
    }

    void chooseTracks() {
        const std::int64_t rows = m_history.end();
        const std::int64_t longest = std::ssize(m_history.values) / windowsToLearnFrom;
        const std::int64_t wanted =
            m_options.window
                ? *m_options.window
                : std::min(std::max(suggestWindow(tamed(m_history.values)).window, minSuggestedWindow), longest);
        m_nextChoice = m_options.window || rows >= lastSuggestionAt ? 0 : 2 * rows;
        if (!m_tracks.empty() && 10 * std::abs(wanted - window()) <= wanted) {
            return;
        }
        m_tracks.clear();
        m_tracks.emplace_back(m_history, wanted, wanted);
        for (std::int64_t shorter = wanted / 4; shorter >= 2 * briefWindow; shorter /= 4) {
            m_tracks.emplace_back(m_history, shorter, wanted);
        }
        if (wanted >= 2 * briefWindow) {
            m_tracks.emplace_back(m_history, briefWindow, wanted);
        }
        m_gauges.assign(gauges.size(), LevelTrack(m_options.history / levelStep()));
        for (std::int64_t position = m_history.first; position + wanted <= rows; position += levelStep()) {
            const std::array readings = readingsOf(m_history.window(position, wanted));
            for (std::size_t gauge = 0; gauge < gauges.size(); ++gauge) {
                m_gauges[gauge].learn(readings[gauge]);
            }
        }
    }

    /// Once something is new, all that follows it closely is the same event. An exact finding gives it its start and
    /// its reason.
    void report(RowRange rows, double score, std::string reason, bool isExact = false) {
        const std::int64_t now = m_history.end();
        if (!m_pending && rows.begin >= m_quietFrom) {
            m_pending = Novelty{rows.begin, rows.size()};
            m_isExact = false;
            m_dueAt = now + std::clamp<std::int64_t>(window() / 4, 2, 64);
        }
        m_quietFrom = std::max(m_quietFrom, rows.end + window());
        if (!m_pending) {
            return;
        }
        const std::int64_t end = std::max(m_pending->position + m_pending->length, rows.end);
        if (isExact && rows.begin <= m_pending->position + window() / 4) {
            m_isExact = true;
            m_pending->position = rows.begin;
            m_pending->reasons = {reason};
        }
        if (score > m_pending->score && !m_isExact) {
            m_pending->position = rows.begin < m_pending->position - window() / 4
                                      ? m_pending->position
                                      : std::min(m_pending->position, rows.begin);
            m_pending->reasons = {std::move(reason)};
        }
        m_pending->score = std::max(m_pending->score, score);
        m_pending->length = end - m_pending->position;
    }

    void release() {
        if (m_pending) {
            m_found.push_back(*std::exchange(m_pending, std::nullopt));
        }
    }

    void judge(NoveltyTrack& track) {
        const std::int64_t position = m_history.end() - track.window();
        // The windows over an event that has been told would each cost a search of the whole history.
        if (position < m_wholeFrom || (!m_pending && position < m_quietFrom - window())) {
            return;
        }
        const std::int64_t oldest = std::max(m_history.first, m_history.end() - m_options.history);
        if (const std::optional<NewWindow> found = track.judge(m_history, oldest)) {
            const RowRange rows = whereTheyDiffer(m_history.window(position, track.window()),
                                                  m_history.window(found->match, track.window()));
            report({position + rows.begin, position + rows.end}, std::min(found->distance / found->limit, maxScore),
                   fmt::format("Nothing earlier is like the {} rows from {}: the closest match, at {}, is {:.6g} away, "
                               "where {:.3g} is usual.",
                               track.window(), position, found->match, found->distance, found->usual));
        }
    }

    /// A stuck run is new only when none so far came near it.
    void judgeRun() {
        constexpr std::int64_t timesLongest = 4;
        if (m_longestRun == 0 || m_run.count <= timesLongest * m_longestRun || m_run.rows.end != m_history.end()) {
            return;
        }
        if (const std::int64_t limit = std::max(timesLongest * m_longestRun, m_stuck.minCount() - 1);
            m_run.count == limit + 1) {
            report(m_run.rows, static_cast<double>(m_run.count) / static_cast<double>(limit),
                   fmt::format("Stuck at {} for {} rows, where it never was for more than {}.", m_run.value,
                               m_run.rows.size(), m_longestRun),
                   true);
        }
    }

    [[nodiscard]] std::int64_t levelStep() const { return std::max<std::int64_t>(window() / 8, 2); }

    /// A drift has no new shape, nor has noise that falls quiet.
    void judgeGauges() {
        const std::int64_t position = m_history.end() - window();
        const std::array readings = readingsOf(m_history.window(position, window()));
        const auto [least, greatest] = std::ranges::minmax(m_history.window(position - window(), 2 * window()));
        // Across a gap in time, a window may hold any parts of a cycle.
        const bool isBroken = position < m_wholeFrom;
        // And a bridged row may have been its only peak.
        const bool isBridged = !m_history.bridged.empty() && m_history.bridged.back() >= position;
        for (std::size_t gauge = 0; gauge < (isBroken || isBridged ? 1 : gauges.size()); ++gauge) {
            const double negligible = gauge == 0 ? (greatest - least) / (isBroken ? 1 : 4) : std::numbers::ln2;
            if (const std::optional<NewLevel> found = m_gauges[gauge].judge(readings[gauge], negligible)) {
                const auto inUnits = [gauge](double reading) { return gauge == 0 ? reading : std::exp(reading); };
                report({m_history.end() - (gauge == 0 ? window() / 2 : window()), m_history.end()},
                       std::min(found->score, maxScore),
                       fmt::format("A new {} of {:.4g}, where {:.4g} to {:.4g} is usual.", gauges[gauge],
                                   inUnits(readings[gauge]), inUnits(found->low), inUnits(found->high)));
            }
        }
    }

    WatchOptions m_options;
    Pace m_rowPace;
    Pace m_valuePace;
    std::int64_t m_rows = 0; ///< With those that wait to be bridged, which the history lacks.
    std::int64_t m_values = 0;
    std::int64_t m_lastValueRow = -1;
    std::int64_t m_wholeFrom = 0;
    bool m_isSilent = false;
    History m_history;
    std::vector<NoveltyTrack> m_tracks; ///< The longest first.
    std::int64_t m_nextChoice =
        std::min(std::max(rowsToLearnFrom, windowsToLearnFrom* m_options.window.value_or(0)), m_options.history);
    Run m_run;
    StuckRule m_stuck;
    std::int64_t m_longestRun = 0;
    std::vector<LevelTrack> m_gauges;
    std::optional<Novelty> m_pending;
    bool m_isExact = false;
    std::int64_t m_dueAt = 0;
    std::int64_t m_quietFrom = 0;
    std::vector<Novelty> m_found;
};

WatchClock clockOf(const TimeAxis& time) {
    if (time.kind == TimeKind::None) {
        return WatchClock::Rows;
    }
    return time.hasTimestamps() || time.isInSeconds ? WatchClock::Seconds : WatchClock::Other;
}

double momentOf(const TimeAxis& time, std::int64_t row, std::int64_t count) {
    if (time.kind == TimeKind::None) {
        return static_cast<double>(count);
    }
    return time.hasTimestamps() ? static_cast<double>(time.nanoseconds[row]) / 1e9 : time.elapsed[row];
}

Watcher::Watcher(const WatchOptions& options) {
    const std::int64_t window = options.window.value_or(minSuggestedWindow);
    if (window < shortestWindow || window > options.history / windowsToLearnFrom) {
        throw InputError(fmt::format("A window of {} rows cannot be watched with a history of {}. It needs at least {} "
                                     "rows, and the history must hold it {} times.",
                                     window, options.history, shortestWindow, windowsToLearnFrom));
    }
    m_state = std::make_unique<State>(options);
}

Watcher::~Watcher() = default;

std::vector<Novelty> Watcher::add(double value, double time) {
    m_state->add(value, time);
    return m_state->take();
}

std::vector<Novelty> Watcher::add(std::span<const double> values, const TimeAxis& time) {
    for (const double value : values) {
        m_state->add(value, momentOf(time, m_state->rows(), m_state->rows()));
    }
    return m_state->take();
}

std::vector<Novelty> Watcher::wait(double time) {
    m_state->wait(time);
    return m_state->take();
}

std::vector<Novelty> Watcher::flush() {
    m_state->flush();
    return m_state->take();
}

std::int64_t Watcher::window() const {
    return m_state->window();
}

} // namespace refrain

// Tells when a stream does something that it has not done before. docs/using/live.md gives the rules.
//
//     Watcher watcher;
//     for (const Novelty& found : watcher.add(values)) { announce(found); }
#pragma once

#include "engine/series/TimeAxis.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace refrain {

struct Novelty {
    std::int64_t position = 0; ///< Counted from the stream's first row.
    std::int64_t length = 0;
    double score = 0; ///< How many times the limit for being new it reached, so above 1.
    std::vector<std::string> reasons = {};
    std::optional<double> silentSince = std::nullopt; ///< Of a silence: the time of the last value.
};

/// What a stream's times count.
enum class WatchClock { Rows, Seconds, Other };

WatchClock clockOf(const TimeAxis& time);

/// The time of a row by that clock, which is `count` when the axis has none.
double momentOf(const TimeAxis& time, std::int64_t row, std::int64_t count);

struct WatchOptions {
    std::optional<std::int64_t> window = std::nullopt; ///< Absent for the suggested one, as the history grows.
    std::int64_t history = 1'000'000;                  ///< The rows that are remembered.
    WatchClock clock = WatchClock::Rows;
};

class Watcher {
public:
    /// Throws InputError for a window that the history cannot hold several times.
    explicit Watcher(const WatchOptions& options = {});
    ~Watcher();
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;

    /// The next row, whose value may be missing.
    std::vector<Novelty> add(double value, double time);
    /// The next rows. `time` is of the whole stream, from its first row.
    std::vector<Novelty> add(std::span<const double> values, const TimeAxis& time = {});
    /// Time has gone on without a row, as another series' rows show.
    std::vector<Novelty> wait(double time);
    /// Gives at once what add() would wait a few more rows to measure. For when the stream pauses or ends.
    std::vector<Novelty> flush();
    /// 0 while it is still learning, and can find only a silence.
    [[nodiscard]] std::int64_t window() const;

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace refrain

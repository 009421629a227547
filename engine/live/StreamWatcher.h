// Watches the chosen columns of a stream's rows, for each series that it holds.
#pragma once

#include "engine/live/LiveRows.h"
#include "engine/live/Watcher.h"

#include <deque>

namespace refrain {

struct Alert {
    Novelty novelty;                  ///< Its position counts the rows of its own series.
    std::vector<std::string> columns; ///< Several only when they fell silent together.
    TimeAxis ends;                    ///< The times of its first and last rows. Of no kind when they are not known.
};

class StreamWatcher {
public:
    /// A window in `seconds` takes the place of that of the options. Throws InputError, as add() does.
    StreamWatcher(const WatchOptions& options, std::optional<double> seconds);

    /// In the order in which they become known.
    std::vector<Alert> add(std::span<const LiveRows::Part> parts);
    std::vector<Alert> flush();
    /// Whether no column has had rows enough to know what is usual.
    [[nodiscard]] bool isLearning() const;

private:
    struct Sensor {
        std::vector<std::string> columns;
        std::deque<Watcher> watchers;
        TimeAxis times;         ///< Of as many rows as an alert can reach back.
        std::int64_t first = 0; ///< The row of the first of those.
        std::int64_t rows = 0;
    };

    void prepareFor(const LiveRows::Part& part);
    void collect(const Sensor& sensor, std::size_t column, std::vector<Novelty> news);

    WatchOptions m_options;
    std::optional<double> m_seconds;
    std::deque<Sensor> m_sensors;
    std::vector<Alert> m_alerts;
    double m_now = 0;
};

} // namespace refrain

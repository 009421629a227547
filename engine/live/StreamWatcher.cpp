#include "engine/live/StreamWatcher.h"

#include "engine/core/Errors.h"
#include "engine/series/WindowLength.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace refrain {

StreamWatcher::StreamWatcher(const WatchOptions& options, std::optional<double> seconds)
    : m_options(options), m_seconds(seconds) {
    const Watcher trial(options); // So that a window that cannot be used is refused at once.
}

void StreamWatcher::prepareFor(const LiveRows::Part& part) {
    m_sensors.resize(std::max(m_sensors.size(), part.series + 1));
    Sensor& sensor = m_sensors[part.series];
    const TimeAxis& time = part.rows.time;
    if (sensor.watchers.empty()) {
        WatchOptions options = m_options;
        options.clock = clockOf(time);
        if (m_seconds) {
            const std::optional<double> step = secondsPerRow(Series(std::make_shared<const Table>(part.rows), 0));
            if (!step) {
                throw InputError("The rows have no times. Give the window in rows, or set the sample rate.",
                                 {"sample-rate"});
            }
            options.window = std::llround(std::min(*m_seconds / *step, 1e18));
        }
        for (const Column& column : part.rows.columns) {
            sensor.columns.push_back(column.name);
            sensor.watchers.emplace_back(options);
        }
    }
    const std::int64_t kept = std::max<std::int64_t>(4 * sensor.watchers.front().window(), 65'536);
    const std::int64_t spent = sensor.rows - sensor.first > 2 * kept ? sensor.rows - sensor.first - kept : 0;
    const auto append = [&](auto& times, const auto& more) {
        times.erase(times.begin(), times.begin() + std::min(spent, std::ssize(times)));
        times.insert(times.end(), more.begin(), more.end());
    };
    sensor.times.kind = time.kind;
    append(sensor.times.nanoseconds, time.nanoseconds);
    append(sensor.times.elapsed, time.elapsed);
    sensor.first += spent;
    sensor.rows += part.rows.rows;
}

void StreamWatcher::collect(const Sensor& sensor, std::size_t column, std::vector<Novelty> news) {
    for (Novelty& found : news) {
        TimeAxis ends{found.position < sensor.first ? TimeKind::None : sensor.times.kind, {}, {}};
        for (const std::int64_t row : {found.position, found.position + found.length - 1}) {
            if (ends.hasTimestamps()) {
                ends.nanoseconds.push_back(sensor.times.nanoseconds[row - sensor.first]);
            } else if (ends.kind == TimeKind::Elapsed) {
                ends.elapsed.push_back(sensor.times.elapsed[row - sensor.first]);
            }
        }
        const auto same = std::ranges::find_if(m_alerts, [&](const Alert& other) {
            return found.silentSince && other.novelty.silentSince == found.silentSince &&
                   other.novelty.reasons == found.reasons;
        });
        if (same != m_alerts.end()) {
            same->columns.push_back(sensor.columns[column]);
        } else {
            m_alerts.push_back({std::move(found), {sensor.columns[column]}, std::move(ends)});
        }
    }
}

std::vector<Alert> StreamWatcher::add(std::span<const LiveRows::Part> parts) {
    std::vector<std::tuple<std::int64_t, const LiveRows::Part*, std::int64_t>> arrivals;
    for (const LiveRows::Part& part : parts) {
        prepareFor(part);
        for (std::int64_t row = 0; row < part.rows.rows; ++row) {
            arrivals.emplace_back(part.rows.sourceRows[row], &part, row);
        }
    }
    if (parts.size() > 1) {
        std::ranges::sort(arrivals);
    }
    for (const auto& [line, part, row] : arrivals) {
        const double now = momentOf(part->rows.time, row, line);
        Sensor& own = m_sensors[part->series];
        for (std::size_t column = 0; column < own.watchers.size(); ++column) {
            collect(own, column, own.watchers[column].add(part->rows.columns[column].values[row], now));
        }
        if (std::exchange(m_now, now) == now) {
            continue;
        }
        for (Sensor& other : m_sensors) {
            for (std::size_t column = 0; &other != &own && column < other.watchers.size(); ++column) {
                collect(other, column, other.watchers[column].wait(now));
            }
        }
    }
    return std::exchange(m_alerts, {});
}

std::vector<Alert> StreamWatcher::flush() {
    for (Sensor& sensor : m_sensors) {
        for (std::size_t column = 0; column < sensor.watchers.size(); ++column) {
            collect(sensor, column, sensor.watchers[column].flush());
        }
    }
    return std::exchange(m_alerts, {});
}

bool StreamWatcher::isLearning() const {
    return std::ranges::all_of(m_sensors, [](const Sensor& sensor) {
        return std::ranges::all_of(sensor.watchers, [](const Watcher& each) { return each.window() == 0; });
    });
}

} // namespace refrain

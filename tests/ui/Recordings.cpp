#include "tests/ui/Recordings.h"

#include "tests/support/AwkwardSeries.h"

#include <QDateTime>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

namespace refrain::test {
namespace {

QByteArray timedRow(std::int64_t seconds, std::span<const double> values) {
    static const QDateTime start = QDateTime::fromString("2023-01-01T00:00:00Z", Qt::ISODate);
    QByteArray line = start.addSecs(seconds).toString("yyyy-MM-dd HH:mm:ss").toLatin1();
    for (const double value : values) {
        line += ',' + QByteArray::number(value, 'f', 4);
    }
    return line + '\n';
}

double cycle(std::int64_t row, double period) {
    return std::sin(2 * std::numbers::pi * static_cast<double>(row) / period);
}

double bump(std::int64_t row, std::int64_t centre, double width) {
    return std::exp(-std::pow(static_cast<double>(row - centre) / width, 2));
}

} // namespace

QByteArray pumpRun(std::uint64_t seed, std::optional<RowRange> fault) {
    SeriesMaker maker(seed);
    QByteArray text = "time,Vibration X,Vibration Y,Current,Pressure,Motor heat,Water heat,Voltage,Flow\n";
    for (std::int64_t row = 0; row < 1100; ++row) {
        std::array values{0.2, 0.3, 2.4, 1.1, 78.0, 26.0, 230.0, 32.0};
        for (double& value : values) {
            value *= 1 + 0.01 * maker.noise();
        }
        if (fault && row < fault->end) {
            values[7] -= row >= fault->begin ? 2 : 0;
            values[3] += row >= fault->begin + 40 ? 0.06 : 0;
        }
        text += timedRow(row, values);
    }
    return text;
}

Heartbeats heartbeats(int beats, const std::vector<int>& early) {
    SeriesMaker maker(1);
    Heartbeats made{"MLII\n", {}};
    std::vector<std::int64_t> peaks{150};
    for (int beat = 1; beat < beats; ++beat) {
        const bool isEarly = std::ranges::count(early, beat) > 0;
        peaks.push_back(peaks.back() + (isEarly ? 215 : 288) + maker.between(-6, 6));
        made.early.insert(made.early.end(), isEarly ? 1 : 0, peaks.back());
    }
    std::vector<double> values(peaks.back() + 250);
    for (const std::int64_t peak : peaks) {
        for (std::int64_t row = peak - 100; row < peak + 160; ++row) {
            values[row] += 0.12 * bump(row, peak - 55, 12) + 1.3 * bump(row, peak, 5) - 0.25 * bump(row, peak + 10, 5) +
                           0.2 * bump(row, peak + 90, 20);
        }
    }
    for (const double value : values) {
        made.csv += QByteArray::number(value + 0.015 * maker.noise(), 'f', 3) + '\n';
    }
    return made;
}

QByteArray transformerLoad(int days, int oddDay, const std::vector<int>& frozenDays) {
    SeriesMaker maker(2);
    QByteArray text = "date,oil,high load,low load\n";
    std::array<double, 3> values{};
    for (int hour = 0; hour < 24 * days; ++hour) {
        if (hour % 24 == 0 || std::ranges::count(frozenDays, hour / 24) == 0) {
            const double daily = cycle(hour - 8, 24) * (hour / 24 == oddDay ? -1.5 : 1);
            values = {20 + 0.008 * hour + 3 * daily + 0.3 * maker.noise(), 7 + 2 * daily + 0.3 * maker.noise(),
                      2 + daily + 0.2 * maker.noise()};
        }
        text += timedRow(3600 * hour, values);
    }
    return text;
}

QByteArray serverMetric(RowRange rows, RowRange burst) {
    SeriesMaker maker(rows.begin);
    QByteArray text = rows.begin == 0 ? "time,latency\n" : "";
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        const double extra = row >= burst.begin && row < burst.end ? 25 + 15 * cycle(row, 7) : 0;
        text += timedRow(60 * row, std::array{80 + 10 * cycle(row, 60) + maker.noise() + extra});
    }
    return text;
}

} // namespace refrain::test

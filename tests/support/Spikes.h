// A wave with gross faults of two kinds, for the tests of what is done with an anomaly list.
#pragma once

#include "tests/support/Planted.h"

#include <QByteArray>
#include <QDateTime>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace refrain::test::spikes {

inline constexpr std::int64_t rows = 4000;
inline const std::vector<std::int64_t> up{310, 640, 1015, 1390, 1725, 2080, 2460, 2835};
inline const std::vector<std::int64_t> down{840, 1910, 3150, 3620};

/// A row a minute. The spikes are in "level", and "other" is sound.
inline QByteArray csv() {
    const auto wave = [](double row) { return planted::sine(row, 50); };
    std::vector<double> level = planted::withNoise(rows, 1, 0.05, wave);
    const std::vector<double> other = planted::whiteNoise(rows, 2);
    QByteArray text = "time,level,other\n";
    for (std::int64_t row = 0; row < rows; ++row) {
        level[row] += 30 * static_cast<double>(std::ranges::count(up, row) - std::ranges::count(down, row));
        text += QDateTime::fromSecsSinceEpoch(1'709'251'200 + 60 * row).toUTC().toString(Qt::ISODate).toUtf8() + ',' +
                QByteArray::number(level[row]) + ',' + QByteArray::number(other[row]) + '\n';
    }
    return text;
}

} // namespace refrain::test::spikes

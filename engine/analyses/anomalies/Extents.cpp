#include "engine/analyses/anomalies/Extents.h"

#include "engine/analyses/anomalies/Constants.h"

#include <algorithm>
#include <cmath>

namespace refrain::anomalies {
namespace {

/// The window of `some` with the clearest evidence.
std::int64_t clearestOf(const Layer& layer, RowRange some) {
    std::int64_t best = some.begin;
    for (std::int64_t at = some.begin; at < some.end; ++at) {
        best = layer.windows[at].clarity > layer.windows[best].clarity || std::isnan(layer.windows[best].clarity)
                   ? at
                   : best;
    }
    return best;
}

/// Takes in the windows from `first` on in one direction, as far as more of them lie above `least` than below.
RowRange grown(RowRange rows, const Layer& layer, std::int64_t first, std::int64_t direction, float least,
               RowRange limits) {
    const Lattice& lattice = layer.lattice;
    float balance = 0;
    for (std::int64_t at = first, last = first - direction; at >= 0 && at < lattice.count; at += direction) {
        const RowRange own = lattice.rowsOf(at);
        if (own.within(limits) != own ||
            std::abs(at - last) * lattice.stride > std::max(rows.size() / 2, lattice.length + 1)) {
            break;
        }
        const float clarity = layer.windows[at].clarity;
        balance += std::isnan(clarity) ? -least / 4 : std::min(clarity - least, least);
        if (balance > 0) {
            rows = hullOf(rows, widened(own, -3 * lattice.length / 8));
            balance = 0;
            last = at;
        }
    }
    return rows;
}

} // namespace

RowRange windowsNear(const Lattice& lattice, RowRange rows) {
    return lattice.touching(widened(rows, lattice.length >= shortestMatch ? steadyReach * lattice.stride + 1 : 1));
}

Extent clearExtent(std::span<const Layer> layers, std::int64_t peak, RowRange limits) {
    constexpr float faint = clearExcess / 2;
    Extent extent{{peak, peak + 1}};
    for (const Layer& layer : layers) {
        const Lattice& lattice = layer.lattice;
        const bool isFine = lattice.length <= std::max(extent.rows.size(), ladder.front());
        if (isFine) {
            const RowRange near = lattice.length > 1 ? windowsNear(lattice, extent.rows) : extent.rows;
            // What short windows show clearly, longer ones extend only where they are clear too.
            const float least = extent.shownBy != nullptr ? clearExcess : faint;
            extent.rows = grown(extent.rows, layer, near.begin - 1, -1, least, limits);
            extent.rows = grown(extent.rows, layer, near.end, 1, least, limits);
        }
        if (extent.shownBy != nullptr) {
            continue;
        }
        const std::int64_t best = clearestOf(layer, lattice.touching(extent.rows));
        if (const float clarity = layer.windows[best].clarity; clarity >= clearExcess) {
            extent.shownBy = &layer;
            if (!isFine) {
                const float least = std::max(faint, clarity / 2);
                extent.rows =
                    hullOf(extent.rows, widened(lattice.rowsOf(best), -3 * lattice.length / 8).within(limits));
                extent.rows = grown(extent.rows, layer, best - 1, -1, least, limits);
                extent.rows = grown(extent.rows, layer, best + 1, 1, least, limits);
            }
        }
    }
    return extent;
}

RowRange withItsReturn(const Signal& signal, const Layer& shortWindows, RowRange rows, RowRange limits) {
    const auto riseAt = [&](std::int64_t row) {
        return std::copysign(signal.steps[row], signal.values[row] - signal.values[row - 1]);
    };
    limits = widened(rows, longestNotch).within({limits.begin + 1, limits.end});
    const RowRange near = widened(rows, 1).within(limits);
    std::int64_t step = near.begin;
    for (std::int64_t row = near.begin; row < near.end; ++row) {
        step = signal.steps[row] > signal.steps[step] ? row : step;
    }
    if (near.empty() || rows.size() > 2 * ladder.front()) {
        return rows;
    }
    const auto isClear = [&](std::int64_t row) {
        return shortWindows.windows[clearestOf(shortWindows, shortWindows.lattice.touching({row, row + 1}))].clarity >=
               clearExcess / 2;
    };
    for (std::int64_t away = 1; away <= longestNotch && isClear(step); ++away) {
        for (const std::int64_t row : {step + away, step - away}) {
            if (row >= limits.begin && row < limits.end && -2 * riseAt(row) / riseAt(step) > 1) {
                const std::int64_t beyond = std::clamp(row < step ? row - 1 : row + 1, limits.begin, limits.end - 1);
                const bool isOfSpike = -2 * riseAt(beyond) / riseAt(row) > 1;
                const bool isReturn = (row < near.begin || row > near.end) && !isOfSpike &&
                                      signal.steps[row] < 2 * signal.steps[step] && isClear(row);
                return isReturn ? RowRange{std::min(row, step), std::max(row, step)} : rows;
            }
        }
    }
    return rows;
}

bool isStep(const Signal& signal, RowRange rows) {
    rows = widened(rows, 2).within({0, signal.rows.count});
    const auto [low, high] = std::ranges::minmax(std::span(signal.values).subspan(rows.begin, rows.size()));
    return 2 * std::abs(signal.values[rows.end - 1] - signal.values[rows.begin]) > high - low;
}

} // namespace refrain::anomalies

// A second-order Butterworth filter on each side, run forwards and backwards so that nothing shifts in time.
#include "engine/core/Errors.h"
#include "engine/io/read/cells/Text.h"
#include "engine/series/Gaps.h"
#include "engine/series/WindowLength.h"
#include "engine/series/prepare/Steps.h"
#include "engine/stats/LineFit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace refrain::steps {
namespace {

/// One pass, which starts as if the first value had always held.
void filterOnce(std::span<double> values, double cyclesPerRow, bool keepsFast) {
    const double k = std::tan(std::numbers::pi * cyclesPerRow);
    const double scale = 1 / (1 + std::numbers::sqrt2 * k + k * k);
    const double outer = (keepsFast ? 1 : k * k) * scale;
    const double inner = (keepsFast ? -2 : 2) * outer;
    const double back = 2 * (k * k - 1) * scale;
    const double further = (1 - std::numbers::sqrt2 * k + k * k) * scale;
    const double rest = values.front();
    double next = 0;
    double later = 0;
    for (double& value : values) {
        const double in = value - rest;
        const double out = outer * in + next;
        next = inner * in - back * out + later;
        later = outer * in - further * out;
        value = keepsFast ? out : out + rest;
    }
}

/// The run is continued along its trend by its mirror image, where the filter can settle.
void filterRun(std::span<double> run, double cyclesPerRow, bool keepsFast) {
    const auto margin = static_cast<std::size_t>(std::min(3 / cyclesPerRow, static_cast<double>(run.size() - 1)));
    std::vector<double> padded(run.size() + 2 * margin);
    std::ranges::copy(run, &padded[margin]);
    const std::int64_t size = std::ssize(run);
    const auto period = static_cast<std::int64_t>(std::min(1 / cyclesPerRow, static_cast<double>(size)));
    const double firstSlope = LineFit(run, {0, period}).slope();
    const double lastSlope = LineFit(run, {size - period, size}).slope();
    for (std::size_t out = 1; out <= margin; ++out) {
        padded[margin - out] = run[out] - 2 * firstSlope * static_cast<double>(out);
        padded[margin + run.size() - 1 + out] = run[run.size() - 1 - out] + 2 * lastSlope * static_cast<double>(out);
    }
    for (int pass = 0; pass < 2; ++pass) {
        filterOnce(padded, cyclesPerRow, keepsFast);
        std::ranges::reverse(padded);
    }
    std::copy_n(&padded[margin], run.size(), run.begin());
}

struct Cutoff {
    double cyclesPerRow = 0; ///< 0 when that side is open.
    bool isPeriod = false;
};

Cutoff cutoffIn(std::string_view text, std::optional<double> step) {
    if (io::trimmed(text).empty()) {
        return {};
    }
    const std::optional<double> period = step ? parseDuration(text) : std::nullopt;
    const std::optional<double> frequency = period ? 1 / *period : numberIn(text);
    if (!frequency || !(*frequency >= 0 && *frequency * step.value_or(1) < 0.5)) {
        throw InputError(step
                             ? Message(fmt::format("Each side needs a frequency below {:.6g} Hz, or a period above {}.",
                                                   0.5 / *step, durationText(2 * *step)))
                             : Message("The series has no times. Set the sample rate, or give cycles a row, below 0.5.",
                                       {"sample-rate"}));
    }
    return {*frequency * step.value_or(1), period.has_value()};
}

} // namespace

void bandPass(Table& table, std::string_view argument) {
    const std::size_t colon = argument.find_first_of(":,");
    if (colon == std::string_view::npos || argument.size() == 1) {
        throw InputError("It needs two limits, such as 0.5:40 in Hz or 2h:7d as periods.");
    }
    const std::optional<double> step = secondsPerRow(leadSeries(table));
    Cutoff slow = cutoffIn(argument.substr(0, colon), step);
    Cutoff fast = cutoffIn(argument.substr(colon + 1), step);
    if (slow.isPeriod || fast.isPeriod) { // The shortest period comes first.
        std::swap(slow, fast);
    }
    if (fast.cyclesPerRow > 0 && slow.cyclesPerRow >= fast.cyclesPerRow) {
        throw InputError("The first limit must be the lower one.");
    }
    const auto isAbsent = [](double value) { return std::isnan(value); };
    for (Column& column : table.columns) {
        // A filter that began again after each missing value would ring there.
        std::vector<double> bridged = column.values;
        interpolate(bridged, table.rows);
        const auto begin = std::ranges::find_if_not(bridged, isAbsent);
        const std::span run(begin, std::find_if(begin, bridged.end(), isAbsent));
        for (const Cutoff* side : {&slow, &fast}) {
            if (!run.empty() && side->cyclesPerRow > 0) {
                filterRun(run, side->cyclesPerRow, side == &slow);
            }
        }
        std::ranges::transform(column.values, bridged, column.values.begin(),
                               [](double given, double filtered) { return std::isnan(given) ? given : filtered; });
    }
}

} // namespace refrain::steps

#include "engine/export/SvgPlot.h"

#include "engine/io/write/XmlText.h"
#include "engine/stats/Shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace refrain::svg {
namespace {

constexpr double plotLeft = 70;
constexpr double plotWidth = 880;
constexpr std::size_t maxLabelledMarks = 40;

/// NaN at both ends until a finite value is added.
struct ValueRange {
    double low = std::nan("");
    double high = std::nan("");

    void add(std::span<const double> values) {
        for (const double value : values) {
            low = std::isfinite(value) ? std::fmin(low, value) : low;
            high = std::isfinite(value) ? std::fmax(high, value) : high;
        }
    }

    /// In halves, so that the width cannot overflow.
    [[nodiscard]] double shareOf(double value) const {
        return high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5;
    }
};

struct Frame {
    double left;
    double top;
    double width;
    double height;

    [[nodiscard]] double xOf(std::int64_t position, const Series& series) const {
        return left + width * static_cast<double>(position) / static_cast<double>(series.size());
    }
    [[nodiscard]] double yOf(double share) const { return top + height * (1 - share); }
};

std::string_view colourOf(FindingKind kind) {
    if (kind == FindingKind::Plain) {
        return "#b7791f";
    }
    return kind == FindingKind::Repeat ? "#00917c" : "#e0451f";
}

/// Each column of the picture spans its values' least and greatest, so no spike is lost.
std::string tracePath(std::span<const double> values, std::size_t rows, const Frame& frame, const ValueRange& range,
                      std::string_view colour) {
    values = values.first(std::min(values.size(), rows));
    const std::size_t step = rows / static_cast<std::size_t>(frame.width) + 1;
    std::string path;
    char pen = 'M';
    for (std::size_t first = 0; first < values.size(); first += step) {
        ValueRange column;
        column.add(values.subspan(first, std::min(step, values.size() - first)));
        if (std::isnan(column.low)) {
            pen = 'M';
            continue;
        }
        const auto y = [&](double value) { return frame.yOf(range.shareOf(value)); };
        path += fmt::format("{}{:.1f} {:.1f}V{:.1f}", std::exchange(pen, 'L'),
                            frame.left + frame.width * static_cast<double>(first) / static_cast<double>(rows),
                            y(column.low), y(column.high));
    }
    return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-linejoin="round"/>)", path, colour);
}

std::string svgText(double x, double y, std::string_view anchor, std::string_view text,
                    std::string_view colour = "#667085") {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)", x, y, anchor, colour,
                       escaped(text));
}

/// The labels of the time axis, for a part of a series that begins at position `origin` of the whole.
std::string timeLabels(const Series& series, const Frame& frame, std::int64_t origin) {
    std::string labels;
    for (const auto& [position, anchor] :
         {std::pair{std::int64_t{0}, "start"}, {series.size() / 2, "middle"}, {series.size() - 1, "end"}}) {
        const std::string time = series.timeText(position);
        labels += svgText(frame.xOf(position, series), frame.top + frame.height + 16, anchor,
                          time.empty() ? std::to_string(origin + position) : time);
    }
    return labels;
}

/// Whether a label at `x` leaves the earlier ones free. It then joins them.
bool takeRoom(std::vector<double>& labelled, double x) {
    const bool isFree = labelled.size() < maxLabelledMarks &&
                        std::ranges::none_of(labelled, [&](double other) { return std::abs(other - x) < 26; });
    labelled.insert(labelled.end(), isFree ? 1 : 0, x);
    return isFree;
}

/// The highest of each of `count` equal parts, or of each value when there are fewer.
std::vector<double> highestOf(std::span<const double> values, std::size_t count) {
    std::vector<double> highest(std::min(count, values.size()), std::nan(""));
    for (std::size_t part = 0; part < highest.size(); ++part) {
        for (std::size_t at = part * values.size() / highest.size(); at < (part + 1) * values.size() / highest.size();
             ++at) {
            highest[part] = values[at] > highest[part] || std::isnan(highest[part]) ? values[at] : highest[part];
        }
    }
    return highest;
}

} // namespace

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char c : xmlText(text)) {
        safe += c == '&' || c == '<' || c == '>' || c == '"' ? fmt::format("&#{};", static_cast<int>(c))
                                                             : std::string(1, c);
    }
    return safe;
}

std::string timePlot(const Series& series, const std::vector<std::span<const double>>& curves,
                     std::span<const Finding> marks, std::int64_t origin) {
    const Frame frame{plotLeft, 16, plotWidth, 140};
    constexpr std::array<std::string_view, 4> colours{"#3563c9", "#00917c", "#b7791f", "#7a55c9"};
    const auto xOf = [&](std::int64_t position) { return frame.xOf(position, series); };
    std::string picture = R"(<svg viewBox="0 0 960 178" font-size="11">)";
    std::vector<double> labelled;
    for (const Finding& mark : marks.first(std::min(marks.size(), 100 * maxLabelledMarks))) {
        if (mark.outside) {
            continue;
        }
        const double x = xOf(mark.position);
        picture +=
            fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="{}" opacity=".2"/>)", x, frame.top,
                        std::max(xOf(mark.position + mark.length) - x, 2.0), frame.height, colourOf(mark.kind));
        if (marks.size() <= maxLabelledMarks && takeRoom(labelled, x)) {
            picture += svgText(x, frame.top - 4, "middle", mark.label, colourOf(mark.kind));
        }
    }
    ValueRange range;
    range.add(curves.front());
    for (std::size_t i = curves.size(); i-- > 0;) {
        picture += tracePath(curves[i], series.size(), frame, range, colours[i % colours.size()]);
    }
    if (!std::isnan(range.low)) {
        picture += svgText(frame.left - 6, frame.top + 8, "end", fmt::format("{:.5g}", range.high));
        picture += svgText(frame.left - 6, frame.top + frame.height, "end", fmt::format("{:.5g}", range.low));
    }
    return picture + timeLabels(series, frame, origin) + "</svg>";
}

std::string scorePlot(const Series& series, const RowScores& scores, std::span<const Finding> marks) {
    const Frame frame{plotLeft, 20, plotWidth, 90};
    std::vector<double> curve = highestOf(scores.rows, static_cast<std::size_t>(plotWidth) - 1);
    ValueRange range;
    range.add(curve);
    const double highest = range.high;
    range = {0, scores.topOfPlot(highest)};
    std::ranges::replace_if(curve, [&](double score) { return score > range.high; }, range.high);
    const std::string_view colour = colourOf(FindingKind::Anomaly);
    const double line = frame.yOf(range.shareOf(scores.threshold));
    std::string picture = R"(<svg viewBox="0 0 960 132" font-size="11">)" +
                          tracePath(curve, curve.size(), frame, range, "#667085") +
                          fmt::format(R"(<path d="M{} {:.1f}h{}" stroke="{}" stroke-dasharray="5 4"/>)", frame.left,
                                      line, frame.width, colour);
    std::vector<double> labelled;
    for (const Finding& mark : marks.first(std::min(marks.size(), 100 * maxLabelledMarks))) {
        const std::int64_t peak = scores.peakIn(mark.rows());
        const double x = frame.xOf(peak, series);
        const double y = frame.yOf(range.shareOf(std::min(scores.rows[peak], range.high)));
        if (std::isnan(y)) {
            continue;
        }
        picture += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5" stroke="{}" fill="{}"/>)", x, y, colour,
                               mark.value >= scores.threshold ? colour : "#ffffff");
        picture += takeRoom(labelled, x) ? svgText(std::min(x, 945.0), y - 7, "middle", mark.label, colour) : "";
    }
    return picture +
           svgText(frame.left - 6, frame.top + 4, "end",
                   fmt::format("{}{:.3g}", highest > range.high ? "over " : "", range.high)) +
           svgText(frame.left - 6, line + 4, "end", fmt::format("{:.3g}", scores.threshold), colour) +
           svgText(frame.left - 6, frame.top + frame.height + 4, "end", "0") + timeLabels(series, frame, 0) + "</svg>";
}

std::string columnScoreMap(const Series& series, const Result& result) {
    constexpr std::size_t maxBands = 12;
    constexpr double bandHeight = 22;
    constexpr double stripHeight = 8; // Under the column's name.
    const RowScores& scores = *result.scores;
    std::vector<std::pair<std::size_t, std::vector<double>>> bands;
    bands.reserve(scores.columns.size());
    for (std::size_t at = 0; at < scores.columns.size(); ++at) {
        bands.emplace_back(result.channels[at], highestOf(scores.columns[at], 220));
    }
    if (bands.size() > maxBands) {
        std::ranges::stable_sort(bands, std::greater(),
                                 [](const auto& band) { return std::fmax(highestOf(band.second, 1)[0], 0); });
        bands.resize(maxBands);
    }
    std::string picture =
        fmt::format(R"(<svg viewBox="0 0 960 {}" font-size="11" fill="{}" shape-rendering="crispEdges">)",
                    bandHeight * static_cast<double>(bands.size()) + 2, colourOf(FindingKind::Anomaly));
    double top = 1;
    for (const auto& [column, cells] : bands) {
        const double width = plotWidth / static_cast<double>(cells.size());
        picture += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="#f2f4f7"/>)", plotLeft, top + 13,
                               plotWidth, stripHeight);
        for (std::size_t at = 0; at < cells.size(); ++at) {
            if (const double shade = scores.shadeOf(cells[at]); shade > 0) {
                picture += fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" opacity="{:.2f}"/>)",
                                       plotLeft + width * static_cast<double>(at), top + 13, width, stripHeight, shade);
            }
        }
        picture += svgText(plotLeft, top + 10, "start", series.table().label(column));
        top += bandHeight;
    }
    return picture + "</svg>";
}

std::string shapePlot(const std::vector<std::span<const double>>& windows, FindingKind kind, bool normalised) {
    std::vector<std::vector<double>> shapes(windows.size());
    ValueRange range;
    for (std::size_t i = 0; i < windows.size(); ++i) {
        if (!normalised) {
            shapes[i].assign(windows[i].begin(), windows[i].end());
        } else if (!normaliseWindow(windows[i], shapes[i])) {
            shapes[i].clear();
        }
        range.add(shapes[i]);
    }
    std::string picture = R"(<svg class="shape" viewBox="0 0 160 40">)";
    for (std::size_t i = shapes.size(); i-- > 0;) {
        picture += tracePath(shapes[i], windows[i].size(), {0, 1, 160, 38}, range, i == 0 ? colourOf(kind) : "#98a2b3");
    }
    return picture + "</svg>";
}

std::string periodMap(const PeriodMap& map) {
    if (map.periods.empty()) {
        return {};
    }
    constexpr double height = 168;
    const std::size_t periods = map.periods.size();
    const std::size_t columns = std::min<std::size_t>(periods, 10'000 / map.phases.size());
    const double cellWidth = plotWidth / static_cast<double>(columns);
    const double cellHeight = height / static_cast<double>(map.phases.size());
    ValueRange range;
    for (const PeriodMap::Period& period : map.periods) {
        range.add(period.values);
    }
    std::string picture = R"(<svg viewBox="0 0 960 190" font-size="11" fill="#3563c9" shape-rendering="crispEdges">)";
    for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t phase = 0; phase < map.phases.size(); ++phase) {
            ValueRange cell;
            for (std::size_t period = column * periods / columns; period < (column + 1) * periods / columns; ++period) {
                cell.add(std::span(map.periods[period].values).subspan(phase, 1));
            }
            if (!std::isnan(cell.high)) {
                picture += fmt::format(R"(<rect x="{:.1f}" y="{:.0f}" width="{:.1f}" height="{}" opacity="{:.2f}"/>)",
                                       plotLeft + cellWidth * static_cast<double>(column),
                                       cellHeight * static_cast<double>(phase), cellWidth, cellHeight,
                                       range.shareOf(cell.high));
            }
        }
    }
    return picture + svgText(plotLeft - 6, 10, "end", map.phases.front()) +
           svgText(plotLeft - 6, height, "end", map.phases.back()) +
           svgText(plotLeft, 184, "start", map.periods.front().name) +
           svgText(plotLeft + plotWidth / 2, 184, "middle",
                   fmt::format("from {:.4g} (white) to {:.4g}", range.low, range.high)) +
           svgText(plotLeft + plotWidth, 184, "end", map.periods.back().name) + "</svg>";
}

std::string windowMap(std::span<const Curve> rows) {
    constexpr std::size_t columns = 220;
    constexpr double rowHeight = 8;
    std::string picture =
        fmt::format(R"(<svg viewBox="0 0 960 {}" font-size="11" fill="#3563c9" shape-rendering="crispEdges">)",
                    rowHeight * static_cast<double>(rows.size() + 1));
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const double y = rowHeight * static_cast<double>(rows.size() - 1 - row) + 4;
        const std::vector<double>& cells = rows[row].values;
        ValueRange range;
        range.add(cells);
        for (std::size_t column = 0; column < columns && !cells.empty(); ++column) {
            if (const double cell = cells[column * cells.size() / columns]; std::isfinite(cell)) {
                picture += fmt::format(R"(<rect x="{}" y="{}" width="4" height="{}" opacity="{:.2f}"/>)",
                                       plotLeft + 4.0 * static_cast<double>(column), y, rowHeight, range.shareOf(cell));
            }
        }
        picture += row % 3 == 0 ? svgText(plotLeft - 6, y + rowHeight, "end", std::to_string(rows[row].window)) : "";
    }
    return picture + "</svg>";
}

} // namespace refrain::svg

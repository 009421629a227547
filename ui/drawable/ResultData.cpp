#include "ui/drawable/ResultData.h"

#include "engine/analyses/Analyses.h"
#include "ui/drawable/HeatColor.h"
#include "ui/text/Formatting.h"

#include <cmath>
#include <iterator>

namespace refrain::ui {
namespace {

constexpr std::size_t maxHighlighted = 5000;

/// The finite values of all rows, in rising order.
std::vector<double> sortedValues(const auto& rows) {
    std::vector<double> all;
    for (const auto& row : rows) {
        std::ranges::copy_if(row.values, std::back_inserter(all), [](double value) { return std::isfinite(value); });
    }
    std::ranges::sort(all);
    return all;
}

/// By rank among all cells: correlations crowd near 1, and an even scale would show one colour.
QImage windowPicture(const std::vector<Curve>& rows) {
    const std::vector<double> ranked = sortedValues(rows);
    const auto valueAt = [&](std::size_t x, std::size_t y) {
        const std::vector<double>& cells = rows[rows.size() - 1 - y].values;
        return x < cells.size() ? cells[x] : std::nan("");
    };
    // The first row is computed first, so it has its full length.
    return heatPicture(rows[0].values.size(), rows.size(), valueAt, [&](double value) {
        return static_cast<double>(std::ranges::upper_bound(ranked, value) - ranked.begin()) /
               static_cast<double>(ranked.size());
    });
}

std::shared_ptr<const ScoreTraces> tracesOf(const Result& result) {
    auto traces = std::make_shared<ScoreTraces>();
    traces->rows = MinMaxPyramid(result.scores->rows);
    for (const std::vector<double>& column : result.scores->columns) {
        traces->columns.emplace_back(column);
    }
    for (const Finding& finding : result.findings) {
        traces->peaks.push_back(result.scores->peakIn(finding.rows()));
    }
    return traces;
}

} // namespace

ResultData::ResultData(std::shared_ptr<const Result> given, std::shared_ptr<const SeriesData> about,
                       std::shared_ptr<const SeriesData> compared, bool growing)
    : result(std::move(given)), analysis(analysisNamed(result->recipe.analysis)), series(std::move(about)),
      other(std::move(compared)), partial(growing) {
    if (result->hasWindowMap()) {
        windowMap = windowPicture(result->curves);
    }
    for (const Curve& each : result->curves) {
        if (each.overSeries) {
            overlays.emplace_back(each.values);
        } else if (&each == result->curves.data() && each.window == 0) {
            curve = MinMaxPyramid(each.values);
        }
    }
    const Pictures& pictures = analysis.pictures;
    if (pictures.band != nullptr) {
        band = pictures.band(*result);
    }
    if (pictures.periods != nullptr) {
        periods = pictures.periods(*result);
        const std::vector<double> all = sortedValues(periods.periods);
        const std::size_t outliers = all.size() / 200;
        periodRange = all.empty() ? Extent() : Extent{all[outliers], all[all.size() - 1 - outliers]};
        periodCells = heatPicture(
            periods.periods.size(), periods.phases.size(), [&](int x, int y) { return periods.periods[x].values[y]; },
            [&](double value) { return (value - periodRange.low) / (periodRange.high - periodRange.low); });
    }
    channels = {series->table, result->channels, {}};
    for (const std::size_t column : result->channels) {
        channels.values.push_back(std::make_shared<const MinMaxPyramid>(series->table->columns[column].values));
    }
    scores = result->scores ? tracesOf(*result) : nullptr;
    for (const Finding& finding : findings()) {
        if (other && finding.matchesAreElsewhere && !finding.channels.empty()) {
            const std::size_t column = finding.columnIn(series->series, other->series);
            auto& values = m_matchedColumns[column];
            values = values ? values : std::make_shared<const MinMaxPyramid>(other->table->columns[column].values);
        }
    }
}

const MinMaxPyramid* ResultData::scoreOf(std::size_t column) const {
    const std::size_t place = std::ranges::find(result->channels, column) - result->channels.begin();
    return scores && place < scores->columns.size() ? &scores->columns[place] : nullptr;
}

Highlight ResultData::highlightOfKind(const Finding& kind) const {
    Highlight shown = highlightOnSeries(kind);
    shown.role = Highlight::Role::Kind;
    return shown;
}

std::optional<Highlight> ResultData::highlightOf(std::size_t finding) const {
    const Finding& chosen = findings()[finding];
    if (chosen.outside) {
        const std::size_t place = chosen.outside->other.value_or(others.size());
        if (place >= others.size() || chosen.matches.empty() || chosen.matchesAreElsewhere) {
            return std::nullopt;
        }
        return Highlight{.title = nameText(chosen.label + ' ' + chosen.outside->file),
                         .window = chosen.length,
                         .positions = {chosen.matches[0]},
                         .matchSeries = others[place],
                         .match = chosen.position,
                         .normalised = result->spec.metric == Metric::Normalised};
    }
    return highlightOnSeries(chosen);
}

Highlight ResultData::highlightOnSeries(const Finding& chosen) const {
    constexpr std::array roles{Highlight::Role::Repeats, Highlight::Role::Anomaly, Highlight::Role::Neighbour};
    Highlight shown{.title = nameText(chosen.label),
                    .role = roles.at(static_cast<std::size_t>(chosen.kind)),
                    .window = chosen.length,
                    .positions = {chosen.position},
                    .normalised = result->spec.metric == Metric::Normalised,
                    .columns =
                        chosen.column && chosen.channels.empty() ? std::vector{*chosen.column} : chosen.channels};
    if (analysis.pictures.overlay != nullptr) {
        Overlay overlay = analysis.pictures.overlay(*result, chosen);
        std::erase_if(overlay.typical, [&](const NamedSpan& span) {
            return span.rows.empty() || span.rows.within({0, series->series.size()}) != span.rows;
        });
        shown.normalised = overlay.normalised;
        shown.context = overlay.context;
        shown.typical = std::move(overlay.typical);
    }
    if (!chosen.matchesAreElsewhere) {
        std::ranges::remove_copy(chosen.matches, std::back_inserter(shown.positions), chosen.position);
    } else if (other && !chosen.matches.empty() && chosen.matches[0] >= 0 &&
               chosen.matches[0] + chosen.length <= other->series.size()) {
        shown.matchSeries = other;
        shown.match = chosen.matches[0];
        const auto column = m_matchedColumns.find(chosen.columnIn(series->series, other->series));
        shown.matchValues = column != m_matchedColumns.end() ? column->second : nullptr;
    }
    if (const std::string_view member = analysis.pictures.member; !member.empty()) {
        shown.title.prepend(fromUtf8(member) + u' ');
        const std::int64_t alreadyShown = shown.positions.back();
        for (const Finding& each : std::span(findings()).first(std::min(findings().size(), maxHighlighted))) {
            if (!each.outside && each.position != chosen.position && each.position != alreadyShown &&
                each.length == chosen.length) {
                shown.positions.push_back(each.position);
            }
        }
    }
    for (std::size_t channel = 0; channel < channels.values.size() && !shown.columns.empty(); ++channel) {
        if (result->channels[channel] == shown.columns[0]) {
            shown.values = channels.values[channel];
            shown.title += u' ' + nameText(series->table->label(shown.columns[0]));
        }
    }
    return shown;
}

} // namespace refrain::ui

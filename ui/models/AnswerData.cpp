#include "ui/models/AnswerData.h"

#include "ui/models/Formatting.h"
#include "ui/models/HeatColor.h"

#include <cmath>

namespace refrain::ui {
namespace {

constexpr std::size_t mostHighlighted = 5000;

/// By rank among all cells: correlations crowd near 1, and an even scale would show one colour.
QImage panPicture(const std::vector<PanRow>& rows) {
    std::vector<double> ranked;
    std::size_t columns = 0;
    for (const PanRow& row : rows) {
        columns = std::max(columns, row.cells.size());
        std::ranges::copy_if(row.cells, std::back_inserter(ranked), [](double cell) { return std::isfinite(cell); });
    }
    std::ranges::sort(ranked);
    QImage picture(static_cast<int>(columns), static_cast<int>(rows.size()), QImage::Format_ARGB32);
    picture.fill(Qt::transparent);
    for (int y = 0; y < picture.height(); ++y) {
        const std::vector<double>& cells = rows[rows.size() - 1 - y].cells;
        for (int x = 0; x < std::ssize(cells); ++x) {
            if (std::isfinite(cells[x])) {
                const auto below = static_cast<double>(std::ranges::upper_bound(ranked, cells[x]) - ranked.begin());
                picture.setPixel(x, y, heatColor(below / static_cast<double>(ranked.size())));
            }
        }
    }
    return picture;
}

} // namespace

AnswerData::AnswerData(std::shared_ptr<const Answer> given, std::shared_ptr<const SeriesData> about,
                       std::shared_ptr<const SeriesData> second, bool growing)
    : answer(std::move(given)), series(std::move(about)), other(std::move(second)), partial(growing),
      pan(panPicture(answer->pan)) {
    for (const Curve& each : answer->curves) {
        if (&each == answer->curves.data()) {
            curve = MinMaxPyramid(each.values);
        } else if (each.overSeries) {
            overlays.emplace_back(each.values);
        }
    }
    for (const std::size_t column : answer->question.columns) {
        channels.push_back(std::make_shared<const MinMaxPyramid>(series->table->columns[column].values));
    }
}

Highlight AnswerData::highlightOf(std::size_t entry) const {
    const Entry& chosen = answer->entries[entry];
    constexpr std::array roles{Highlight::Role::Repeats, Highlight::Role::Anomaly, Highlight::Role::Neighbour};
    Highlight shown{.title = nameText(chosen.label),
                    .role = roles[std::min(static_cast<std::size_t>(chosen.role), roles.size() - 1)],
                    .window = chosen.length,
                    .positions = {chosen.position},
                    .normalised = kind() != QuestionKind::Discords || answer->question.measure != DiscordMeasure::Plain,
                    .columns = chosen.columns};
    if (!chosen.matchesAreElsewhere) {
        std::ranges::remove_copy(chosen.matches, std::back_inserter(shown.positions), chosen.position);
    } else if (other && !chosen.matches.empty() && chosen.matches[0] >= 0 &&
               chosen.matches[0] + chosen.length <= other->series.size()) {
        shown.matchSeries = other;
        shown.match = chosen.matches[0];
    }
    if (kind() == QuestionKind::Similar || kind() == QuestionKind::Chain) {
        shown.title.prepend(kind() == QuestionKind::Chain ? QObject::tr("Link ") : QObject::tr("Match "));
        const std::int64_t alreadyShown = shown.positions.back();
        for (const Entry& each : std::span(answer->entries).first(std::min(answer->entries.size(), mostHighlighted))) {
            if (each.position != chosen.position && each.position != alreadyShown && each.length == chosen.length) {
                shown.positions.push_back(each.position);
            }
        }
    }
    for (std::size_t channel = 0; channel < channels.size() && !chosen.columns.empty(); ++channel) {
        if (answer->question.columns[channel] == chosen.columns[0]) {
            shown.values = channels[channel];
            shown.title += u' ' + nameText(series->table->label(chosen.columns[0]));
        }
    }
    return shown;
}

} // namespace refrain::ui

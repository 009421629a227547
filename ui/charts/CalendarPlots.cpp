#include "ui/charts/CalendarPlots.h"

#include "ui/charts/TracePainter.h"
#include "ui/models/Formatting.h"
#include "ui/models/Workspace.h"
#include "ui/theme/Theme.h"

#include <QLocale>
#include <QPainter>

namespace refrain::ui {
namespace {

/// Null when the result has none.
const Calendar* calendarOf(const Workspace& workspace) {
    const ResultData* shown = workspace.result().get();
    return shown != nullptr && !shown->calendar.isNull() ? &shown->result->calendar : nullptr;
}

std::optional<std::size_t> periodOfRow(const Calendar& calendar, std::int64_t row) {
    const auto found =
        std::ranges::find_if(calendar.rows, [row](RowRange rows) { return row >= rows.begin && row < rows.end; });
    return found != calendar.rows.end() ? std::optional<std::size_t>(found - calendar.rows.begin()) : std::nullopt;
}

std::optional<std::size_t> highlightedPeriod(const Workspace& workspace) {
    return workspace.highlight() && calendarOf(workspace) != nullptr
               ? periodOfRow(*calendarOf(workspace), workspace.highlight()->positions[0])
               : std::nullopt;
}

QString dateOfPeriod(const Calendar& calendar, std::size_t period) {
    return fromUtf8(timestampText(calendar.startOf(period))).left(10);
}

QString hourName(const Calendar& calendar, std::int64_t hour) {
    const QString time = QStringLiteral("%1:00").arg(hour % 24, 2, 10, QChar(u'0'));
    return calendar.hours == 24
               ? time
               : QLocale::c().dayName(static_cast<int>(hour / 24) + 1, QLocale::ShortFormat) + u' ' + time;
}

/// Every six hours of a day, or every day of a week, at the middle of that hour's cell.
std::vector<Tick> hourTicks(const Calendar& calendar) {
    std::vector<Tick> ticks;
    for (std::int64_t hour = 0; hour < calendar.hours; hour += calendar.hours == 24 ? 6 : 24) {
        ticks.push_back({(static_cast<double>(hour) + 0.5) / static_cast<double>(calendar.hours),
                         hourName(calendar, hour).section(u' ', 0, 0)});
    }
    return ticks;
}

std::vector<Tick> dateTicks(const Calendar& calendar, double most) {
    std::vector<Tick> ticks;
    const auto periods = static_cast<double>(calendar.rows.size());
    const auto step = static_cast<std::size_t>(periods / std::max(most / 1.2, 1.0)) + 1;
    for (std::size_t period = step / 2; period < calendar.rows.size(); period += step) {
        ticks.push_back({(static_cast<double>(period) + 0.5) / periods, dateOfPeriod(calendar, period)});
    }
    return ticks;
}

} // namespace

CalendarMap::CalendarMap(Workspace& workspace, const Theme& theme)
    : HeatMap(theme, "calendarMap"), m_workspace(workspace) {
    connect(&workspace, &Workspace::resultChanged, this, &CalendarMap::showCalendar);
    connect(&workspace, &Workspace::selectionChanged, this, [this] {
        const std::optional<std::size_t> period = highlightedPeriod(m_workspace);
        setMarked(period ? std::optional(QPoint(static_cast<int>(*period), 0)) : std::nullopt);
    });
    connect(this, &HeatMap::cellClicked, this, &CalendarMap::choose);
}

void CalendarMap::showCalendar() {
    if (calendarOf(m_workspace) == nullptr) {
        setContent({});
        return;
    }
    const std::shared_ptr<const ResultData> shown = m_workspace.result();
    const bool isScore = shown->result->recipe.settings.get<std::string>("of") == "score";
    setContent({.heading = {.title = isScore ? tr("Score by the hour") : tr("Values by the hour"),
                            .detail = tr("dark %1 to bright %2")
                                          .arg(shown->calendarRange.low, 0, 'g', 3)
                                          .arg(shown->calendarRange.high, 0, 'g', 3)},
                .cells = shown->calendar,
                .columnTicks = [shown](double most) { return dateTicks(shown->result->calendar, most); },
                .rowTicks = [shown](double) { return hourTicks(shown->result->calendar); },
                .toolTip =
                    [shown](QPoint cell) {
                        const Calendar& calendar = shown->result->calendar;
                        return tr("%1, %2: %3")
                            .arg(dateOfPeriod(calendar, cell.x()), hourName(calendar, cell.y()),
                                 valueText(calendar.period(cell.x())[cell.y()]));
                    },
                .marksColumn = true});
}

void CalendarMap::choose(QPoint cell) {
    const Calendar& calendar = *calendarOf(m_workspace);
    if (const RowRange rows = calendar.rows[cell.x()]; !rows.empty()) {
        m_workspace.setHighlight(Highlight{.title = dateOfPeriod(calendar, cell.x()),
                                           .role = Highlight::Role::Anomaly,
                                           .window = rows.size(),
                                           .positions = {rows.begin},
                                           .normalised = false});
    }
}

PeriodsPlot::PeriodsPlot(const Workspace& workspace, const Theme& theme) : Plot(theme), m_workspace(workspace) {
    setObjectName("periodsPlot");
    setAccessibleName(tr("Days or weeks overlaid"));
    connect(&workspace, &Workspace::resultChanged, this, &PeriodsPlot::refresh);
    connect(&workspace, &Workspace::selectionChanged, this, &PeriodsPlot::refresh);
}

Plot::Heading PeriodsPlot::heading() const {
    const Calendar* calendar = calendarOf(m_workspace);
    if (calendar == nullptr) {
        return {};
    }
    return {.title = calendar->hours == 24 ? tr("Days overlaid") : tr("Weeks overlaid"),
            .detail = tr("green: typical")};
}

Span PeriodsPlot::valueRange() const {
    if (calendarOf(m_workspace) == nullptr) {
        return {};
    }
    Extent extent = m_workspace.result()->calendarRange;
    if (const std::optional<std::size_t> period = highlightedPeriod(m_workspace)) {
        const Extent own = MinMaxPyramid(calendarOf(m_workspace)->period(*period)).extent();
        extent = {std::min(extent.low, own.low), std::max(extent.high, own.high)};
    }
    return valueRangeFor(extent);
}

int PeriodsPlot::leftMargin() const {
    int margin = Plot::leftMargin();
    for (const Tick& tick : valueTicks(valueRange(), height() / 36.0)) {
        margin = std::max(margin, QFontMetrics(labelFont()).horizontalAdvance(tick.label) + 20);
    }
    return margin;
}

Plot::Axes PeriodsPlot::layOut(const QRectF& area) {
    const Calendar* calendar = calendarOf(m_workspace);
    return calendar != nullptr ? Axes{hourTicks(*calendar), valueTicks(valueRange(), area.height() / 30)} : Axes();
}

void PeriodsPlot::paintData(QPainter& painter) const {
    constexpr std::size_t mostHoursDrawn = 4000;
    const Calendar* calendar = calendarOf(m_workspace);
    if (calendar == nullptr) {
        return;
    }
    const PlotScale scale{plotArea(), {-0.5, static_cast<double>(calendar->hours) - 0.5}, valueRange()};
    const auto paintPeriod = [&](std::size_t period, const QColor& color, double width) {
        const std::span<const double> values = calendar->period(period);
        std::vector<QLineF> lines;
        for (int hour = 1; hour < calendar->hours; ++hour) {
            if (std::isfinite(values[hour - 1]) && std::isfinite(values[hour])) {
                const auto pointAt = [&](int at) {
                    return QPointF(scale.x(at), std::clamp(scale.y(values[at]), -1e4, 1e4));
                };
                lines.emplace_back(pointAt(hour - 1), pointAt(hour));
            }
        }
        painter.setPen(QPen(color, width, Qt::SolidLine, Qt::RoundCap));
        painter.drawLines(lines.data(), static_cast<int>(lines.size()));
    };
    painter.setRenderHint(QPainter::Antialiasing);
    // An even sample, at a step that does not keep to one weekday.
    std::size_t step = calendar->cells.size() / mostHoursDrawn + 1;
    step += step % 7 == 0 ? 1 : 0;
    for (std::size_t period = 0; period < calendar->rows.size(); period += step) {
        paintPeriod(period, withAlpha(colors().muted, 0.22), 0);
    }
    const std::vector<Finding>& findings = m_workspace.result()->findings();
    const std::optional<std::size_t> typical =
        findings.empty() ? std::nullopt : periodOfRow(*calendar, findings[0].position);
    if (typical) {
        paintPeriod(*typical, colors().motif, 2);
    }
    if (const std::optional<std::size_t> chosen = highlightedPeriod(m_workspace); chosen && chosen != typical) {
        paintPeriod(*chosen, colors().anomaly, 2);
    }
}

} // namespace refrain::ui

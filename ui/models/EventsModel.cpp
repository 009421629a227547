#include "ui/models/EventsModel.h"

#include "engine/study/Events.h"
#include "ui/models/FindingsModel.h"
#include "ui/models/Formatting.h"

#include <cmath>

namespace refrain::ui {

void EventsModel::setEvents(std::shared_ptr<const ResultData> shown, const std::optional<std::string>& label) {
    beginResetModel();
    m_shown = std::move(shown);
    m_order.clear();
    for (std::size_t place = 0; m_shown && place < m_shown->findings().size(); ++place) {
        if (!label || m_shown->findings()[place].events.front()->label == label) {
            m_order.push_back(place);
        }
    }
    putInOrder();
    endResetModel();
}

void EventsModel::sort(int field, Qt::SortOrder order) {
    beginResetModel();
    m_sortedBy = field;
    m_direction = order;
    putInOrder();
    endResetModel();
}

void EventsModel::putInOrder() {
    const auto keyOf = [this](std::size_t place) {
        const Finding& event = m_shown->findings()[place];
        const EventMark& mark = *event.events.front();
        const double number =
            std::array{static_cast<double>(place), event.value, event.timesUsual, static_cast<double>(mark.verdict)}.at(
                m_sortedBy);
        return std::pair(m_sortedBy == Label ? std::string_view(mark.label) : std::string_view(), number);
    };
    std::ranges::sort(m_order);
    const auto lacking =
        std::ranges::stable_partition(m_order, [&](std::size_t place) { return !std::isnan(keyOf(place).second); });
    std::stable_sort(m_order.begin(), lacking.begin(), [&](std::size_t a, std::size_t b) {
        return m_direction == Qt::AscendingOrder ? keyOf(a) < keyOf(b) : keyOf(b) < keyOf(a);
    });
}

std::optional<Highlight> EventsModel::highlightOf(int row) const {
    std::optional<Highlight> shown = m_shown->highlightOf(m_order.at(row));
    shown->title = tr("Event %1").arg(shown->title);
    return shown;
}

int EventsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int EventsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : Fields;
}

QVariant EventsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Finding& event = eventAt(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return text(event, index.column());
    case Qt::ToolTipRole:
        return plainToolTip(tr("%1 rows from position %2, %3\n%4")
                                .arg(countText(event.length), countText(event.position),
                                     fromUtf8(nameOf(event.events.front()->verdict)), detailText(*m_shown, event))
                                .trimmed());
    case Qt::UserRole:
        return static_cast<int>(event.events.front()->verdict);
    default:
        return {};
    }
}

QVariant EventsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole) {
        return QStringList{tr("Starts at"), tr("Interval"), tr("× usual"), tr("Label")}.value(section);
    }
    if (role == Qt::ToolTipRole) {
        return QStringList{tr("Sort by time"), tr("Since the previous event that is not rejected"),
                           tr("The interval, over those around it"), tr("Sort by label and verdict")}
            .value(section);
    }
    return role == Qt::TextAlignmentRole ? QVariant((Qt::AlignLeft | Qt::AlignVCenter).toInt()) : QVariant();
}

QString EventsModel::text(const Finding& event, int field) const {
    const Series& series = m_shown->series->series;
    if (field == Start) {
        const QString moment = momentText(series, event.position);
        const QString date = momentText(series, 0).left(11);
        const bool isOneDay =
            series.table().time.hasTimestamps() && momentText(series, series.size() - 1).startsWith(date);
        return moment.mid(isOneDay ? date.size() : 0);
    }
    if (field == Label) {
        const EventMark& mark = *event.events.front();
        return QStringList{"", "✓ ", "✗ "}.at(static_cast<int>(mark.verdict)) + nameText(mark.label);
    }
    if (std::isnan(event.value)) {
        return {};
    }
    if (field == TimesUsual) {
        return QString::number(event.timesUsual, 'f', 2);
    }
    return m_shown->series->secondsPerRow > 0 ? roughDurationText(event.value) : valueText(event.value);
}

} // namespace refrain::ui

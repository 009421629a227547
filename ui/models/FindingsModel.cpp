#include "ui/models/FindingsModel.h"

#include "engine/study/Events.h"
#include "ui/text/Formatting.h"
#include "ui/text/ProfileText.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace refrain::ui {
namespace {

constexpr qsizetype longestLabel = 24;

QString placeIn(const SeriesData& source, std::int64_t position) {
    const QString where = FindingsModel::tr("position %1").arg(countText(position));
    return source.table->time.kind == TimeKind::None
               ? where
               : FindingsModel::tr("%1 (%2)").arg(momentText(source.series, position), where);
}

EventMark markOn(const Finding& finding) {
    return finding.eventAt(0).value_or(EventMark());
}

QString signOf(Verdict verdict) {
    return QStringList{"", "✓ ", "✗ "}.at(static_cast<int>(verdict));
}

} // namespace

void FindingsModel::setResult(std::shared_ptr<const ResultData> shown, std::shared_ptr<const ProfileData> profile,
                              const std::optional<std::string>& eventLabel) {
    beginResetModel();
    m_shown = std::move(shown);
    m_profile = m_shown && m_shown->result->isPicked ? std::move(profile) : nullptr;
    m_fields =
        m_shown ? fieldsOf(*m_shown->result, m_shown->analysis.layout.listings.front().window) : std::vector<Field>();
    m_firstInSubline = columnCount();
    if (m_shown) {
        std::ranges::copy(fieldsOf(*m_shown->result, m_shown->analysis.layout.listings.front().subline),
                          std::back_inserter(m_fields));
    }
    m_order.clear();
    for (std::size_t place = 0; m_shown && place < m_shown->findings().size(); ++place) {
        if (!eventLabel || markOn(m_shown->findings()[place]).label == eventLabel) {
            m_order.push_back(place);
        }
    }
    putInOrder();
    endResetModel();
}

void FindingsModel::narrowToKind(const std::string& label) {
    beginResetModel();
    m_order.clear();
    for (std::size_t place = 0; m_shown && place < m_shown->findings().size(); ++place) {
        if (label.empty() || m_shown->findings()[place].kindLabel() == label) {
            m_order.push_back(place);
        }
    }
    endResetModel();
}

void FindingsModel::setEvents(std::vector<ListedEvent> events) {
    m_events = std::move(events);
    if (rowCount() > 0) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1), {SublineRole});
    }
}

int FindingsModel::rowOf(std::size_t place) const {
    const auto found = std::ranges::find(m_order, place);
    return found != m_order.end() ? static_cast<int>(found - m_order.begin()) : -1;
}

void FindingsModel::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    m_sortedBy = column;
    m_direction = order;
    putInOrder();
    endResetModel();
}

void FindingsModel::putInOrder() {
    if (m_sortedBy < 0 || m_sortedBy >= std::ssize(m_fields)) {
        return;
    }
    const Field& field = m_fields[m_sortedBy];
    std::vector<std::pair<Cell, Verdict>> keys;
    for (const Finding& finding : m_shown->findings()) {
        keys.emplace_back(field.of(entryOf(finding)),
                          field.key == field::eventLabel.key ? markOn(finding).verdict : Verdict::Open);
    }
    std::ranges::sort(m_order);
    const auto lacking =
        std::ranges::stable_partition(m_order, [&](std::size_t place) { return keys[place].first != Cell(); });
    std::stable_sort(m_order.begin(), lacking.begin(), [&](std::size_t a, std::size_t b) {
        return m_direction == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
    });
}

Entry FindingsModel::entryOf(const Finding& finding) const {
    return {m_shown->series->series, m_shown->series->series, *m_shown->result, &finding};
}

int FindingsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int FindingsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : std::max(static_cast<int>(m_fields.size()), Value + 1);
}

QVariant FindingsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Finding& finding = findingAt(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return text(finding, index.column());
    case Qt::ToolTipRole:
        return plainToolTip(description(finding));
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    case VerdictRole:
        return static_cast<int>(markOn(finding).verdict);
    case KindRole:
        return static_cast<int>(finding.kind);
    case SublineRole:
        return subline(finding);
    default:
        return {};
    }
}

QVariant FindingsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || !m_shown) {
        return {};
    }
    if (role == Qt::ToolTipRole) {
        return fromUtf8(m_fields.at(section).help);
    }
    if (role != Qt::DisplayRole) {
        return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
    }
    const QString caption =
        m_profile && section == Value ? readoutName(*m_profile) : fromUtf8(m_fields.at(section).caption);
    return caption.left(1).toUpper() + caption.mid(1);
}

QVariant FindingsModel::alignmentOf(int column) const {
    const FieldType type = m_fields.at(column).type;
    // The arrow of a sorted table takes the right end of a heading.
    return ((type == FieldType::Text || type == FieldType::Position || m_sortedBy >= 0 ? Qt::AlignLeft
                                                                                       : Qt::AlignRight) |
            Qt::AlignVCenter)
        .toInt();
}

QString FindingsModel::text(const Finding& finding, int column) const {
    const Entry entry = entryOf(finding);
    const Field& field = m_fields.at(column);
    const Cell cell = field.of(entry);
    QString shown;
    if (const auto* words = std::get_if<std::string>(&cell)) {
        shown = column == Label ? nameText(*words).left(longestLabel) : fromUtf8(*words).simplified();
        if (field.key == field::eventLabel.key) {
            shown.prepend(signOf(markOn(finding).verdict));
        }
    } else if (const auto* number = std::get_if<double>(&cell)) {
        shown = numberText(field, *number);
    } else if (const auto* isOn = std::get_if<bool>(&cell)) {
        shown = *isOn ? tr("yes") : tr("no");
    } else if (const auto* whole = std::get_if<std::int64_t>(&cell)) {
        shown = field.type == FieldType::Position ? positionText(finding, *whole, column == 0) : countText(*whole);
    }
    const std::optional<Field>& badge = m_shown->analysis.layout.listings.front().badge;
    const Cell mark = badge && column == Value ? badge->of(entry) : Cell();
    if (const auto* words = std::get_if<std::string>(&mark); words != nullptr || mark == Cell(true)) {
        return tr("%1 · %2").arg(fromUtf8(words != nullptr ? *words : badge->caption), shown);
    }
    return shown;
}

/// A brief one leaves out the date that the whole series has.
QString FindingsModel::positionText(const Finding& finding, std::int64_t position, bool isBrief) const {
    if (finding.outside) {
        return finding.outside->other ? tr("%1, row %2").arg(nameText(finding.outside->file), countText(position))
                                      : tr("not on this series");
    }
    const Series& series = m_shown->series->series;
    const QString date = isBrief && series.table().time.hasTimestamps() ? momentText(series, 0).left(11) : QString();
    return momentText(series, position).mid(momentText(series, series.size() - 1).startsWith(date) ? date.size() : 0);
}

QString FindingsModel::numberText(const Field& field, double number) const {
    if (m_profile) {
        return readoutText(*m_profile, m_profile->shown(number));
    }
    if (field.type == FieldType::Interval) {
        return m_shown->series->secondsPerRow > 0 ? roughDurationText(number) : valueText(number);
    }
    if (field.type == FieldType::Share) {
        return percentText(number + 0.005);
    }
    return field.decimals ? QString::number(number, 'f', *field.decimals) : distanceText(number);
}

QString FindingsModel::subline(const Finding& finding) const {
    QStringList parts;
    for (int column = m_firstInSubline; column < std::ssize(m_fields); ++column) {
        parts << text(finding, column);
    }
    if (const std::optional<EventMark> mark = eventOn(finding.rows(), m_events)) {
        parts << QString(signOf(mark->verdict) +
                         (mark->label.empty() ? QString() : u'“' + nameText(mark->label) + u'”'))
                     .trimmed();
    }
    parts.removeAll(QString());
    return parts.join(u" · ");
}

QString FindingsModel::description(const Finding& finding) const {
    QStringList lines{
        tr("%1 rows from %2")
            .arg(countText(finding.length),
                 !finding.outside
                     ? placeIn(*m_shown->series, finding.position)
                     : tr("row %1 of %2").arg(countText(finding.position), nameText(finding.outside->file)))};
    if (const std::optional<Highlight> shown = m_shown->highlightOf(&finding - m_shown->findings().data());
        shown && !finding.matches.empty()) {
        if (shown->matchSeries) {
            lines << tr("Match: %1 in %2")
                         .arg(placeIn(*shown->matchSeries, shown->match), sourceAndColumn(*shown->matchSeries));
        } else if (!finding.matchesAreElsewhere) {
            lines << tr("Match: %1").arg(placeIn(*m_shown->series, finding.matches[0]));
        }
    }
    return (lines << fromUtf8(remarkOn(m_shown->series->series, finding))).join(u'\n').trimmed();
}

} // namespace refrain::ui

#include "ui/models/FindingsModel.h"

#include "ui/models/Formatting.h"
#include "ui/models/ProfileText.h"

namespace refrain::ui {
namespace {

constexpr qsizetype longestLabel = 24;

QString placeIn(const SeriesData& source, std::int64_t position) {
    const QString where = FindingsModel::tr("position %1").arg(countText(position));
    return source.table->time.kind == TimeKind::None
               ? where
               : FindingsModel::tr("%1 (%2)").arg(momentText(source.series, position), where);
}

} // namespace

QString onsetsSentence(const ResultData& shown, const Finding& finding) {
    return finding.onsets.size() > 1
               ? FindingsModel::tr(" Seen first in: %1.").arg(nameText(onsetsText(shown.series->series, finding)))
               : QString();
}

QString detailText(const ResultData& shown, const Finding& finding) {
    const QString detail = fromUtf8(finding.detail()) + onsetsSentence(shown, finding);
    return finding.column ? nameText(shown.series->table->label(*finding.column)) + QStringLiteral(": ") + detail
                          : detail;
}

void FindingsModel::setResult(std::shared_ptr<const ResultData> shown, std::shared_ptr<const ProfileData> profile) {
    beginResetModel();
    m_shown = std::move(shown);
    m_profile =
        m_shown && m_shown->result->valueName == "distance" && !m_shown->result->areSets ? std::move(profile) : nullptr;
    endResetModel();
}

int FindingsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_shown ? 0 : static_cast<int>(m_shown->findings().size());
}

int FindingsModel::columnCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    const bool isCounted = m_shown && m_shown->analysis.presentation.layout == Presentation::Layout::Motifs &&
                           hasFurtherOccurrences(m_shown->result->spec, m_shown->result->selfJoin);
    return isCounted ? Count + 1 : Count;
}

QVariant FindingsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Finding& finding = m_shown->findings()[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return text(finding, index.column());
    case Qt::ToolTipRole:
        return plainToolTip(description(finding));
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    case Qt::UserRole:
        return static_cast<int>(finding.kind);
    default:
        return {};
    }
}

QVariant FindingsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || !m_shown) {
        return {};
    }
    if (role != Qt::DisplayRole) {
        return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
    }
    const QString value = listsDetail()              ? tr("Detail")
                          : m_shown->result->areSets ? tr("Rows")
                          : m_profile                ? readoutName(*m_profile)
                                                     : nameText(m_shown->result->valueName);
    const bool isWindows = !m_shown->result->pan.empty();
    return QStringList{isWindows ? tr("Window") : tr("#"), isWindows ? tr("Best pair at") : tr("Starts at"),
                       value.left(1).toUpper() + value.mid(1), tr("Count")}
        .value(section);
}

QVariant FindingsModel::alignmentOf(int field) const {
    return ((field >= Value && !listsDetail() ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
}

QString FindingsModel::text(const Finding& finding, int field) const {
    switch (field) {
    case Label:
        return nameText(finding.label).left(longestLabel);
    case Start:
        return finding.outside.empty()
                   ? momentText(m_shown->series->series, finding.position)
                   : (finding.other ? tr("%1, row %2").arg(nameText(finding.outside), countText(finding.position))
                                    : tr("not on this series"));
    case Value:
        return valueTextOf(finding);
    default:
        return QString::number(finding.matches.size() + 1);
    }
}

QString FindingsModel::valueTextOf(const Finding& finding) const {
    const Presentation& presentation = m_shown->analysis.presentation;
    if (presentation.listsDetail) {
        return detailText(*m_shown, finding).simplified();
    }
    if (m_shown->result->areSets) {
        return finding.confident ? tr("clear · %1").arg(countText(finding.length)) : countText(finding.length);
    }
    if (!m_shown->result->stretches.empty()) {
        const auto after = std::ranges::find(m_shown->result->stretches, finding.position,
                                             [](const RegimeStretch& each) { return each.rows.begin; });
        const QString name =
            after == m_shown->result->stretches.end() ? QString() : fromUtf8(regimeName(after->regime));
        return tr("to %1 · %2").arg(name, QString::number(finding.value, 'f', 2));
    }
    if (m_profile) {
        return readoutText(*m_profile, m_profile->shown(finding.value));
    }
    if (presentation.percent) {
        return percentText(finding.value + 0.005);
    }
    const QString value = presentation.decimals ? QString::number(finding.value, 'f', *presentation.decimals)
                                                : distanceText(finding.value);
    return finding.confident ? tr("confident · %1").arg(value) : value;
}

QString FindingsModel::description(const Finding& finding) const {
    QStringList lines{tr("%1 rows from %2")
                          .arg(countText(finding.length),
                               finding.outside.empty()
                                   ? placeIn(*m_shown->series, finding.position)
                                   : tr("row %1 of %2").arg(countText(finding.position), nameText(finding.outside)))};
    if (const std::optional<Highlight> shown = m_shown->highlightOf(&finding - m_shown->findings().data());
        shown && !finding.matches.empty()) {
        if (shown->matchSeries) {
            lines << tr("Match: %1 in %2")
                         .arg(placeIn(*shown->matchSeries, shown->match), sourceAndColumn(*shown->matchSeries));
        } else if (!finding.matchesAreElsewhere) {
            lines << tr("Match: %1").arg(placeIn(*m_shown->series, finding.matches[0]));
        }
    }
    return (lines << detailText(*m_shown, finding)).join(u'\n').trimmed();
}

} // namespace refrain::ui

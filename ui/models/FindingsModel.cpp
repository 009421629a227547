#include "ui/models/FindingsModel.h"

#include "engine/algorithms/Occurrences.h"
#include "ui/models/Formatting.h"
#include "ui/models/ProfileText.h"

namespace refrain::ui {
namespace {

QVariant alignmentOf(int field) {
    return ((field >= FindingsModel::Distance ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
}

} // namespace

FindingsModel::FindingsModel(const Workspace& workspace, FindingKind kind, QObject* parent)
    : QAbstractTableModel(parent), m_kind(kind) {
    const auto follow = [this, &workspace] {
        beginResetModel();
        m_findings = workspace.findings();
        m_series = m_findings ? workspace.series() : nullptr;
        m_profile = m_findings ? workspace.profile() : nullptr;
        endResetModel();
    };
    connect(&workspace, &Workspace::findingsChanged, this, follow);
    follow();
}

int FindingsModel::rowCount(const QModelIndex& parent) const {
    if (parent.isValid() || !m_findings) {
        return 0;
    }
    return static_cast<int>(m_kind == FindingKind::Motif ? m_findings->motifs.size() : m_findings->discords.size());
}

int FindingsModel::columnCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    const bool isCounted = !m_findings || hasFurtherOccurrences(m_findings->spec, m_findings->selfJoin);
    return m_kind == FindingKind::Motif && isCounted ? Count + 1 : Count;
}

QVariant FindingsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return text(index.row(), index.column());
    case Qt::ToolTipRole:
        return plainToolTip(description(index.row()));
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    default:
        return {};
    }
}

QVariant FindingsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole) {
        return QStringList{tr("#"), tr("Starts at"), m_profile ? readoutName(*m_profile) : tr("Distance"), tr("Count")}
            .value(section);
    }
    return orientation == Qt::Horizontal && role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
}

QString FindingsModel::text(int rank, int field) const {
    const bool isMotif = m_kind == FindingKind::Motif;
    switch (field) {
    case Rank:
        return findingName({m_kind, rank});
    case Start:
        return momentText(m_series->series,
                          isMotif ? m_findings->motifs[rank].positions[0] : m_findings->discords[rank].position);
    case Distance: {
        const double distance = isMotif ? m_findings->motifs[rank].distance : m_findings->discords[rank].distance;
        return m_profile ? readoutText(*m_profile, m_profile->shown(distance)) : distanceText(distance);
    }
    default: {
        const std::size_t count = m_findings->motifs[rank].positions.size();
        return QString::number(count) + (count >= mostOccurrences ? "+" : ""); // The search ends there.
    }
    }
}

QString FindingsModel::description(int rank) const {
    const auto placeIn = [](const SeriesData& source, std::int64_t position) {
        const QString where = tr("position %1").arg(countText(position));
        return source.table->time.kind == TimeKind::None
                   ? where
                   : tr("%1 (%2)").arg(momentText(source.series, position), where);
    };
    const auto place = [&](std::int64_t position) { return placeIn(*m_series, position); };
    const auto match = [&](std::int64_t position) {
        return m_profile && m_profile->against
                   ? tr("%1 in %2").arg(placeIn(*m_profile->against, position), sourceAndColumn(*m_profile->against))
                   : place(position);
    };
    if (m_kind == FindingKind::Motif) {
        const Motif& motif = m_findings->motifs[rank];
        return tr("Closest pair:\n%1\n%2").arg(place(motif.positions[0]), match(motif.positions[1]));
    }
    const Discord& discord = m_findings->discords[rank];
    return discord.neighbour == noNeighbour
               ? place(discord.position)
               : tr("%1\nNearest neighbour: %2").arg(place(discord.position), match(discord.neighbour));
}

} // namespace refrain::ui

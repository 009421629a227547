// The workspace's motifs, or its anomalies, as a ranked table.
#pragma once

#include "ui/models/Workspace.h"

#include <QAbstractTableModel>

namespace refrain::ui {

class FindingsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// Only motifs whose further occurrences are known have the last column.
    enum Field { Rank, Start, Distance, Count };

    FindingsModel(const Workspace& workspace, FindingKind kind, QObject* parent = nullptr);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QString text(int rank, int field) const;
    [[nodiscard]] QString description(int rank) const;

    FindingKind m_kind;
    std::shared_ptr<const SeriesData> m_series;
    std::shared_ptr<const ProfileData> m_profile;
    std::shared_ptr<const Findings> m_findings;
};

} // namespace refrain::ui

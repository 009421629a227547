// The entries of the answer on show, as a table.
#pragma once

#include "ui/models/Workspace.h"

#include <QAbstractTableModel>

namespace refrain::ui {

class EntriesModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Field { Label, Start, Value, FieldCount };

    EntriesModel(const Workspace& workspace, QObject* parent);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const AnswerData> m_shown;
};

} // namespace refrain::ui

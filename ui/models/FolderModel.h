#pragma once

// The files of a folder, each with its top anomaly.

#include "engine/batch/FileSummary.h"

#include <QAbstractTableModel>
#include <QDir>

namespace refrain::ui {

class FolderModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Field { File, Sketch, Score, Starts, Ends, FirstSeenIn, Why, Fields };
    using QAbstractTableModel::QAbstractTableModel;

    void setFiles(const QString& folder, std::vector<FileSummary> summaries);
    [[nodiscard]] const FileSummary& summary(int row) const { return m_summaries.at(row); }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QString text(const FileSummary& file, int field) const;

    QDir m_folder;
    std::vector<FileSummary> m_summaries;
};

} // namespace refrain::ui

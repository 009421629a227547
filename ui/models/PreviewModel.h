// The first rows of a file, as the reader understands them.
#pragma once

#include "engine/io/Preview.h"

#include <QAbstractTableModel>

#include <memory>

namespace refrain::ui {

class PreviewModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// True for a cell that is not the number or time that its column holds.
    static constexpr int unreadableRole = Qt::UserRole;

    /// In the horizontal header: what the column is taken to hold.
    static constexpr int columnKindRole = Qt::UserRole + 1;

    using QAbstractTableModel::QAbstractTableModel;

    [[nodiscard]] const Preview* preview() const { return m_preview.get(); }
    void setPreview(std::shared_ptr<const Preview> preview);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QString understoodText(const PreviewRow& row, std::size_t column) const;
    [[nodiscard]] QString columnKind(const Column& column) const;

    std::shared_ptr<const Preview> m_preview;
};

} // namespace refrain::ui

// The findings of any result, as a ranked table.
#pragma once

#include "ui/models/ProfileData.h"
#include "ui/models/ResultData.h"

#include <QAbstractTableModel>

namespace refrain::ui {

class FindingsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// Only motifs whose further occurrences are known have the last column.
    enum Field { Label, Start, Value, Count };

    using QAbstractTableModel::QAbstractTableModel;

    /// Either may be null. Distances that were picked from `profile` are shown as it shows them.
    void setResult(std::shared_ptr<const ResultData> shown, std::shared_ptr<const ProfileData> profile = nullptr);

    /// Whether the Value column holds words.
    [[nodiscard]] bool listsDetail() const { return m_shown && m_shown->analysis.presentation.listsDetail; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QVariant alignmentOf(int field) const;
    [[nodiscard]] QString text(const Finding& finding, int field) const;
    [[nodiscard]] QString valueTextOf(const Finding& finding) const;
    [[nodiscard]] QString description(const Finding& finding) const;

    std::shared_ptr<const ResultData> m_shown;
    std::shared_ptr<const ProfileData> m_profile;
};

/// With a space before it. Empty unless several columns take part.
QString onsetsSentence(const ResultData& shown, const Finding& finding);
/// The finding's reasons, after its column's name if it has one of its own.
QString detailText(const ResultData& shown, const Finding& finding);

} // namespace refrain::ui

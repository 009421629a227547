// The findings of any result, as a table with the columns that its analysis declares.
#pragma once

#include "ui/drawable/ProfileData.h"
#include "ui/drawable/ResultData.h"

#include <QAbstractTableModel>

namespace refrain::ui {

class FindingsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// The fields that most analyses list first.
    enum Column { Label, Start, Value };

    using QAbstractTableModel::QAbstractTableModel;

    enum Role { KindRole = Qt::UserRole, VerdictRole, SublineRole };

    /// Either may be null. Distances that were picked from `profile` are shown as it shows them. With `eventLabel`,
    /// only the findings whose event has that label are listed.
    void setResult(std::shared_ptr<const ResultData> shown, std::shared_ptr<const ProfileData> profile = nullptr,
                   const std::optional<std::string>& eventLabel = std::nullopt);

    /// Lists only the findings of that kind, or all for none.
    void narrowToKind(const std::string& label);

    /// A second line ends with the label of the event on its finding.
    void setEvents(std::vector<ListedEvent> events);

    /// The columns from here on belong in a second line, which SublineRole gives.
    [[nodiscard]] int firstInSubline() const { return m_firstInSubline; }

    /// A finding that has no value there comes last in either order.
    void sort(int column, Qt::SortOrder order) override;

    /// Among the result's findings.
    [[nodiscard]] std::size_t placeAt(int row) const { return m_order.at(row); }
    /// -1 when it is not listed.
    [[nodiscard]] int rowOf(std::size_t place) const;
    [[nodiscard]] const Finding& findingAt(int row) const { return m_shown->findings()[placeAt(row)]; }

    /// Whether the Value column holds words.
    [[nodiscard]] bool listsDetail() const {
        return m_fields.size() > Value && m_fields[Value].type == FieldType::Text;
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void putInOrder();
    [[nodiscard]] Entry entryOf(const Finding& finding) const;
    [[nodiscard]] QString positionText(const Finding& finding, std::int64_t position, bool isBrief) const;
    [[nodiscard]] QVariant alignmentOf(int column) const;
    [[nodiscard]] QString text(const Finding& finding, int column) const;
    [[nodiscard]] QString numberText(const Field& field, double number) const;
    [[nodiscard]] QString subline(const Finding& finding) const;
    [[nodiscard]] QString description(const Finding& finding) const;

    std::shared_ptr<const ResultData> m_shown;
    std::shared_ptr<const ProfileData> m_profile;
    std::vector<Field> m_fields;
    int m_firstInSubline = Value + 1;
    std::vector<ListedEvent> m_events;
    std::vector<std::size_t> m_order; ///< The findings that are listed.
    int m_sortedBy = -1;
    Qt::SortOrder m_direction = Qt::AscendingOrder;
};

} // namespace refrain::ui

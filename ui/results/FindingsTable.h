// A list of findings, with each label in the colour that the plots use for its kind.
#pragma once

#include "ui/models/FindingsModel.h"

#include <QTableView>

namespace refrain::ui {

class Theme;

class FindingsTable : public QTableView {
    Q_OBJECT

public:
    FindingsTable(const Theme& theme, const char* name, const QString& title);

    void setResult(std::shared_ptr<const ResultData> shown, std::shared_ptr<const ProfileData> profile = nullptr);

    [[nodiscard]] FindingsModel& findings() const { return *m_model; }

    /// Shown while there are no rows.
    void setPlaceholder(const QString& text);

    /// Selects the row, or none for -1, without a signal.
    void markRow(int row);

    [[nodiscard]] QSize sizeHint() const override;

signals:
    /// By the user. A click on the row that is selected chooses it again, and -1 is none.
    void chosen(int row);

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] bool hasSublines() const { return m_model->firstInSubline() < m_model->columnCount(); }
    void paintSublines();

    const Theme& m_theme;
    FindingsModel* m_model;
    QString m_placeholder;
    bool m_marking = false;
};

} // namespace refrain::ui

#pragma once

// Chooses what the report says and in which order, with a title and conclusions.

#include "engine/study/Study.h"
#include "ui/bridge/JobLane.h"

#include <QDialog>

class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace refrain::ui {

class ReportDialog : public QDialog {
    Q_OBJECT

public:
    ReportDialog(const Study& study, QWidget* parent);

    /// It has no items while every list is chosen in the usual order, so that later lists join the report.
    [[nodiscard]] ReportPlan plan() const;
    /// "html" or "pdf", once the dialog is accepted.
    [[nodiscard]] const QString& ending() const { return m_ending; }

private:
    struct Offer {
        ReportItem item;
        QString text;
    };

    static std::vector<Offer> offersOf(const Study& study, const std::stop_token& stop);
    void listOffers(std::vector<Offer> offers);
    void moveCurrent(int step);

    ReportPlan m_before;
    std::vector<Offer> m_offers;
    QLineEdit* m_title;
    QPlainTextEdit* m_conclusions;
    QListWidget* m_items;
    QString m_ending;
    JobLane m_lane;
};

} // namespace refrain::ui

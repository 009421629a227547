#include "ui/results/FindingsTable.h"

#include "ui/panels/Widgets.h"
#include "ui/theme/Theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>

namespace refrain::ui {

FindingsTable::FindingsTable(const Theme& theme, const char* name, const QString& title)
    : m_theme(theme), m_model(new FindingsModel(this)) {
    setObjectName(name);
    setAccessibleName(title);
    QTableView::setModel(m_model);
    styleCells(*this, [this, &theme](QStyleOptionViewItem& option, const QModelIndex& index) {
        if (hasSublines()) {
            option.text += QChar(QChar::LineSeparator) + QStringLiteral(" "); // Leaves the second line free.
        }
        if (index.column() != FindingsModel::Start) {
            option.textElideMode = Qt::ElideRight;
        }
        if (index.column() == FindingsModel::Label) {
            const ThemeColors& colors = theme.colors();
            option.font.setBold(true);
            option.palette.setColor(QPalette::Text, std::array{colors.motif, colors.anomaly, colors.text}.at(
                                                        index.data(FindingsModel::KindRole).toUInt()));
        }
    });
    styleAsList(*this, FindingsModel::Start);
    horizontalHeader()->setResizeContentsPrecision(50);

    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) { emit chosen(index.row()); });
}

void FindingsTable::setResult(std::shared_ptr<const ResultData> shown, std::shared_ptr<const ProfileData> profile) {
    m_model->setResult(std::move(shown), std::move(profile));
    for (int column = 0; column < m_model->columnCount(); ++column) {
        setColumnHidden(column, column >= m_model->firstInSubline());
    }
    verticalHeader()->setDefaultSectionSize((hasSublines() ? 2 : 1) * fontMetrics().height() + 9);
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSectionResizeMode(m_model->listsDetail() ? FindingsModel::Value : FindingsModel::Start,
                                             QHeaderView::Stretch);
}

void FindingsTable::setPlaceholder(const QString& text) {
    m_placeholder = text;
    viewport()->update();
}

void FindingsTable::markRow(int row) {
    const QScopedValueRollback marking(m_marking, true);
    if (row >= 0) {
        selectionModel()->setCurrentIndex(m_model->index(row, 0),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    } else {
        selectionModel()->clear();
    }
}

QSize FindingsTable::sizeHint() const {
    return {26 * fontMetrics().height(), 6 * fontMetrics().height()};
}

void FindingsTable::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTableView::selectionChanged(selected, deselected);
    if (!m_marking) {
        emit chosen(selected.isEmpty() ? -1 : selected.first().top());
    }
}

void FindingsTable::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (m_model->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(m_theme.colors().muted);
        painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
    } else if (hasSublines()) {
        paintSublines();
    }
}

void FindingsTable::paintSublines() {
    constexpr int inset = 7;
    QPainter painter(viewport());
    painter.setPen(m_theme.colors().muted);
    painter.setFont(scaledFont(font(), 0.9));
    for (int row = std::max(rowAt(0), 0); row < m_model->rowCount() && rowViewportPosition(row) < viewport()->height();
         ++row) {
        const QModelIndex start = m_model->index(row, FindingsModel::Start);
        QRect place = visualRect(start);
        place.setCoords(place.left() + inset, place.center().y(), viewport()->width() - inset, place.bottom() - 3);
        painter.drawText(place, Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(start.data(FindingsModel::SublineRole).toString(),
                                                          Qt::ElideRight, place.width()));
    }
}

} // namespace refrain::ui

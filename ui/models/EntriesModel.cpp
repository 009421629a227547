#include "ui/models/EntriesModel.h"

#include "ui/models/Formatting.h"

namespace refrain::ui {
namespace {

QVariant entryAlignment(int field) {
    return ((field == EntriesModel::Value ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
}

QString entryValueText(const Answer& answer, const Entry& entry) {
    switch (answer.question.kind) {
    case QuestionKind::Notes:
        return {};
    case QuestionKind::Missing:
        return countText(entry.length);
    case QuestionKind::Snippets:
        return percentText(entry.value + 0.005);
    case QuestionKind::Similar:
    case QuestionKind::Windows:
    case QuestionKind::Regimes:
        return QString::number(entry.value, 'f', 4);
    case QuestionKind::Anomalies:
    case QuestionKind::Forecast:
        return QString::number(entry.value, 'f', 1);
    default:
        return distanceText(entry.value);
    }
}

} // namespace

EntriesModel::EntriesModel(const Workspace& workspace, QObject* parent) : QAbstractTableModel(parent) {
    connect(&workspace, &Workspace::answerChanged, this, [this, &workspace] {
        beginResetModel();
        m_shown = workspace.answer();
        endResetModel();
    });
}

int EntriesModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_shown ? 0 : static_cast<int>(m_shown->answer->entries.size());
}

int EntriesModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : FieldCount;
}

QVariant EntriesModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Entry& entry = m_shown->answer->entries[index.row()];
    if (role == Qt::TextAlignmentRole) {
        return entryAlignment(index.column());
    }
    if (role == Qt::ToolTipRole) {
        return plainToolTip(tr("%1 rows from position %2\n%3")
                                .arg(countText(entry.length), countText(entry.position), fromUtf8(entry.detail))
                                .trimmed());
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    if (index.column() == Label) {
        return nameText(entry.label).left(24);
    }
    return index.column() == Start ? momentText(m_shown->series->series, entry.position)
                                   : entryValueText(*m_shown->answer, entry);
}

QVariant EntriesModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || !m_shown) {
        return {};
    }
    if (role != Qt::DisplayRole) {
        return role == Qt::TextAlignmentRole ? entryAlignment(section) : QVariant();
    }
    const QString value = nameText(m_shown->answer->valueName);
    const bool isWindows = m_shown->kind() == QuestionKind::Windows;
    return QStringList{isWindows ? tr("Window") : tr("#"), isWindows ? tr("Best pair at") : tr("Starts at"),
                       value.left(1).toUpper() + value.mid(1)}
        .value(section);
}

} // namespace refrain::ui

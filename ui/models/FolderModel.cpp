#include "ui/models/FolderModel.h"

#include "ui/text/Formatting.h"

namespace refrain::ui {

void FolderModel::setFiles(const QString& folder, std::vector<FileSummary> summaries) {
    beginResetModel();
    m_folder = folder;
    m_summaries = std::move(summaries);
    endResetModel();
}

int FolderModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_summaries.size());
}

int FolderModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : Fields;
}

QVariant FolderModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    const FileSummary& file = summary(index.row());
    if (role == Qt::DisplayRole) {
        return text(file, index.column());
    }
    QStringList lines{text(file, File), text(file, FirstSeenIn), text(file, Why)};
    if (file.isOdd()) {
        lines << textsOf(file.oddReasons).mid(1) << (file.isConfident() ? fromUtf8(file.anomaly->detail()) : QString());
    }
    lines << textsOf(file.notices);
    lines.removeAll({});
    return plainToolTip(lines.join(u'\n'));
}

QVariant FolderModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return role == Qt::TextAlignmentRole ? QVariant((Qt::AlignLeft | Qt::AlignVCenter).toInt()) : QVariant();
    }
    return QStringList{tr("File"), QString(),           tr("Top anomaly"), tr("Starts"),
                       tr("Ends"), tr("Seen first in"), tr("Why")}
        .value(section);
}

QString FolderModel::text(const FileSummary& file, int field) const {
    if (field == File) {
        return m_folder.relativeFilePath(fromUtf8(file.file));
    }
    if (file.isOdd() && field == Why) {
        return fromUtf8(file.oddReasons.front());
    }
    if (file.isOdd() && !file.isConfident()) {
        return field == Score ? tr("odd file · %1").arg(file.oddness, 0, 'f', 1) : QString();
    }
    if (!file.anomaly) {
        const QString why =
            file.error.empty() ? tr("Nothing was found.") : tr("Not analysed: %1").arg(fromUtf8(file.error));
        return field == Why ? why : QString();
    }
    const Finding& top = *file.anomaly;
    const auto moment = [](const std::string& time, std::int64_t position) {
        return time.empty() ? countText(position) : fromUtf8(time).replace(u'T', u' ');
    };
    switch (field) {
    case Score:
        return (file.isConfident() ? tr("confident · %1") : tr("may be chance · %1")).arg(top.value, 0, 'f', 1);
    case Starts:
        return moment(file.anomalyTime, top.position);
    case Ends:
        return moment(file.anomalyEndTime, top.position + top.length - 1);
    case FirstSeenIn:
        return nameText(file.firstSeenIn.empty() ? file.column : file.firstSeenIn);
    case Why:
        return top.reasons.empty() ? QString() : fromUtf8(top.reasons.front());
    default:
        return {};
    }
}

} // namespace refrain::ui

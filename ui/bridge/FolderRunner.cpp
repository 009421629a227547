#include "ui/bridge/FolderRunner.h"

#include "engine/batch/DataFiles.h"
#include "engine/core/Errors.h"
#include "engine/io/ReadTable.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/bridge/ProfileRunner.h"
#include "ui/text/Formatting.h"

#include <QFileInfo>

namespace refrain::ui {
namespace {

Source readUnaided(const QString& path, const std::stop_token& stop) {
    const DataSource data = DataSource::fromPath(QFileInfo(path).filesystemFilePath(), stop);
    return sourceOf(data, {}, makeSharedOffThread<Table>(importTable(data, {}, {}, stop).table));
}

/// A file that cannot be analysed says why in its row.
FileSummary summaryOfFile(const QString& path, bool allColumns, const std::optional<Source>& normal, const Task& task) {
    try {
        const std::shared_ptr<const Table> table = readUnaided(path, task.stop).table;
        SurveyOptions options;
        if (allColumns && table->numericColumns().size() > 1) {
            options.columns = table->numericColumns();
        }
        if (normal) {
            options.normal = Series(normal->table, normal->table->findColumn());
        }
        return surveyFile(path.toStdString(), Series(table, table->findColumn()), options, task);
    } catch (const InputError& error) {
        return {path.toStdString(), error.what()};
    }
}

} // namespace

QStringList dataFilesIn(const QString& folder) {
    const std::array paths{QFileInfo(folder).filesystemFilePath()};
    DataFiles found = findDataFiles(paths, false);
    if (found.files.empty()) {
        found = findDataFiles(paths, true);
    }
    if (found.files.empty()) {
        throw InputError(FolderRunner::tr("%1 has no data file. Their names must end in .csv, .txt, .xlsx or the like.")
                             .arg(folder)
                             .toStdString());
    }
    QStringList files;
    for (const std::filesystem::path& file : found.files) {
        files << QFileInfo(file).filePath();
    }
    return files;
}

FolderRunner::FolderRunner(const ProfileRunner& profiles) : m_profiles(profiles) {
    speakFor({&m_lane});
}

void FolderRunner::survey(const Choices& choices) {
    if (choices.folder != m_choices.folder) {
        m_files.clear();
    }
    m_choices = choices;
    m_ranked.clear();
    m_normal.reset();
    m_lane.abandon();
    emit changed();
    if (choices.folder.isEmpty()) {
        return;
    }
    m_lane.start([this, choices, device = m_profiles.choices().device](const JobContext& job) {
        QStringList files = dataFilesIn(choices.folder);
        const std::optional<Source> normal =
            choices.normal.isEmpty() ? std::nullopt : std::optional(readUnaided(choices.normal, job.stop()));
        job.deliver([this, files, normal] {
            m_files = files;
            m_normal = normal;
            emit changed();
        });
        files.removeAll(choices.normal);
        for (const QString& file : files) {
            job.deliver([this, summary = summaryOfFile(file, choices.allColumns, normal,
                                                       {.device = device, .stop = job.stop()})] {
                m_ranked.push_back(summary);
                compareFiles(m_ranked);
                rankFiles(m_ranked);
                emit changed();
            });
        }
    });
}

} // namespace refrain::ui

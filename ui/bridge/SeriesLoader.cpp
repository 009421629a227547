#include "ui/bridge/SeriesLoader.h"

#include "engine/core/Errors.h"
#include "engine/io/Preview.h"
#include "engine/io/ReadTable.h"
#include "engine/samples/Samples.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/models/Formatting.h"
#include "ui/models/Workspace.h"

#include <QFileInfo>
#include <QMetaMethod>

namespace refrain::ui {
namespace {

/// A column that was asked for and is not there need not cost the user the whole reading.
struct ChosenColumn {
    ChosenColumn(const Table& table, const QString& choice) : index(table.findColumn()) {
        try {
            index = table.findColumn(choice.toStdString());
        } catch (const InputError& error) {
            complaint = fromUtf8(error.what());
        }
    }

    std::size_t index;
    QString complaint;
};

} // namespace

SeriesLoader::SeriesLoader(Workspace& workspace) : m_workspace(workspace) {
    connect(&m_lane, &JobLane::busyChanged, this, &SeriesLoader::busyChanged);
    connect(&m_lane, &JobLane::progressed, this, &SeriesLoader::progressed);
    connect(&m_lane, &JobLane::ended, this, [this](const JobOutcome& outcome) {
        if (outcome.state == JobState::Failed) {
            const QString reason = fromUtf8(outcome.error);
            emit failed(reason.contains(m_name) ? reason : tr("Cannot open %1. %2").arg(m_name, reason));
        }
    });
}

void SeriesLoader::openFile(const QString& path, const StartingChoices& choices) {
    if (path.endsWith(fromUtf8(projectExtension), Qt::CaseInsensitive) &&
        isSignalConnected(QMetaMethod::fromSignal(&SeriesLoader::projectRequested))) {
        stop();
        emit projectRequested(path);
        return;
    }
    const QFileInfo file(path);
    const auto makeDraft = [where = file.filesystemFilePath(), choices](const std::stop_token& stop) {
        return ImportDraft{.source = DataSource::fromPath(where, stop), .choices = choices};
    };
    read(file.fileName(), makeDraft, false);
}

void SeriesLoader::openText(const QString& text) {
    const auto makeDraft = [text](const std::stop_token&) {
        return ImportDraft{.source = DataSource::fromMemory(text.toStdString())};
    };
    read(tr("the pasted data"), makeDraft, false);
}

void SeriesLoader::openSample(const QString& id, StartingChoices choices) {
    const std::string sampleId = id == u"default" ? std::string(sampleCatalogue().front().id) : id.toStdString();
    for (const SampleInfo& sample : sampleCatalogue()) {
        if (sample.id == sampleId && !choices.window) {
            choices.window = sample.window;
        }
    }
    begin(tr("the sample"), [this, sampleId, choices](const JobContext& job) {
        prepare(this, job, generateSample(sampleId), choices, {.sample = sampleId});
    });
}

void SeriesLoader::openReviewed(const ImportDraft& draft) {
    const auto makeDraft = [draft](const std::stop_token&) {
        return ImportDraft{.source = draft.source, .options = draft.options, .choices = draft.choices};
    };
    read(nameText(draft.source.name()), makeDraft, true);
}

void SeriesLoader::selectColumn(const std::shared_ptr<const Table>& table, std::size_t column) {
    begin(nameText(table->label(column)), [this, table, column](const JobContext& job) {
        job.deliver([this, data = makeSharedOffThread<SeriesData>(table, column, job.stop())] {
            m_workspace.setSeries(data);
            emit columnSelected();
        });
    });
}

void SeriesLoader::adopt(std::shared_ptr<const SeriesData> series, TableOrigin origin) {
    stop();
    m_origin = std::move(origin);
    m_workspace.setSeries(std::move(series));
}

void SeriesLoader::begin(const QString& name, JobLane::Work work) {
    m_name = name;
    emit started(name);
    m_lane.start(std::move(work));
}

void SeriesLoader::read(const QString& name, std::function<ImportDraft(const std::stop_token&)> makeDraft,
                        bool reviewed) {
    begin(name, [this, makeDraft = std::move(makeDraft), reviewed](const JobContext& job) {
        ImportDraft draft = makeDraft(job.stop());
        try {
            ImportResult result = importTable(draft.source, draft.options, job.progressCallback(), job.stop());
            draft.report = std::move(result.report);
            if (reviewed || draft.report->questions.empty()) {
                prepare(this, job, std::move(result.table), draft.choices, {draft});
                return;
            }
        } catch (const InputError& error) {
            // No option can help a file that has no text to show.
            if (!reviewed && previewTable(draft.source, draft.options).lines.empty()) {
                throw;
            }
            draft.error = fromUtf8(error.what());
        }
        job.deliver([this, draft] { emit reviewNeeded(draft); });
    });
}

/// Runs on the job's thread, where `loader` may be gone already: only what is delivered may use it.
void SeriesLoader::prepare(SeriesLoader* loader, const JobContext& job, Table table, const StartingChoices& choices,
                           TableOrigin origin) {
    const ChosenColumn column(table, choices.column);
    const auto data =
        makeSharedOffThread<SeriesData>(std::make_shared<const Table>(std::move(table)), column.index, job.stop());
    job.deliver([loader, data, origin = std::move(origin), window = choices.window, complaint = column.complaint] {
        loader->m_origin = origin;
        loader->m_workspace.setSeries(data);
        emit loader->opened(window);
        if (!complaint.isEmpty()) {
            emit loader->failed(complaint);
        }
    });
}

} // namespace refrain::ui

// Reads files, pasted text and samples in the background and puts the series into the workspace. Whatever was open
// stays open until its successor has been read.
#pragma once

#include "engine/series/Table.h"
#include "ui/bridge/JobLane.h"
#include "ui/bridge/WorkSnapshot.h"

#include <optional>

namespace refrain::ui {

class SeriesLoader : public QObject {
    Q_OBJECT

public:
    explicit SeriesLoader(Workspace& workspace);

    void openFile(const QString& path, const StartingChoices& choices = {});
    void openText(const QString& text);

    /// An id from sampleCatalogue(), or "default" for the first.
    void openSample(const QString& id, StartingChoices choices = {});

    /// Reads with choices that the user has reviewed, and so asks no questions.
    void openReviewed(const ImportDraft& draft);

    /// A numeric column of a table that has been read.
    void selectColumn(const std::shared_ptr<const Table>& table, std::size_t column);

    /// Takes over a series that a project has read.
    void adopt(std::shared_ptr<const SeriesData> series, TableOrigin origin);

    void stop() { m_lane.abandon(); }
    [[nodiscard]] bool isBusy() const { return m_lane.isBusy(); }

    /// How the open table was read. Absent for a sample.
    [[nodiscard]] const std::optional<ImportDraft>& origin() const { return m_origin.draft; }
    [[nodiscard]] const TableOrigin& tableOrigin() const { return m_origin; }

signals:
    void started(const QString& name);
    void progressed(const refrain::Progress& progress);
    void busyChanged();

    /// A new table is in the workspace. `window` is the one that was asked for, if any.
    void opened(std::optional<std::int64_t> window);
    void columnSelected();
    void projectRequested(const QString& path);

    /// The source allows two readings, or none with the present options. Nothing was opened.
    void reviewNeeded(const refrain::ui::ImportDraft& draft);
    void failed(const QString& message);

private:
    void begin(const QString& name, JobLane::Work work);
    void read(const QString& name, std::function<ImportDraft(const std::stop_token&)> makeDraft, bool reviewed);
    static void prepare(SeriesLoader* loader, const JobContext& job, Table table, const StartingChoices& choices,
                        TableOrigin origin);

    Workspace& m_workspace;
    TableOrigin m_origin;
    QString m_name; ///< Of what is being read.
    JobLane m_lane;
};

} // namespace refrain::ui

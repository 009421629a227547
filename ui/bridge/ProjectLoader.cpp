#include "ui/bridge/ProjectLoader.h"

#include "ui/bridge/BackgroundDelete.h"
#include "ui/models/Formatting.h"

#include <QFileInfo>

namespace refrain::ui {
namespace {

/// The window shows whole tables, so a project of some rows gets a table of those alone.
std::shared_ptr<const Table> tableOfRows(const Table& whole, RowRange rows) {
    auto table = std::make_shared<Table>(whole);
    const auto cut = [&](auto& values) {
        if (!values.empty()) {
            values.erase(values.begin() + rows.end, values.end());
            values.erase(values.begin(), values.begin() + rows.begin);
        }
    };
    for (Column& column : table->columns) {
        cut(column.values);
    }
    cut(table->time.nanoseconds);
    cut(table->time.elapsed);
    table->rows = rows.size();
    table->sourceRows.resize(rows.size());
    for (std::int64_t row = 0; row < rows.size(); ++row) {
        table->sourceRows[row] = whole.sourceRow(rows.begin + row);
    }
    table->gaps.clear();
    for (const Gap& gap : whole.gaps) {
        if (gap.rowBefore >= rows.begin && gap.rowAfter < rows.end) {
            table->gaps.push_back({gap.rowBefore - rows.begin, gap.rowAfter - rows.begin, gap.absentRows});
        }
    }
    return table;
}

LoadedProject prepareProject(const QString& path, OpenedProject opened, const std::stop_token& stop) {
    LoadedProject loaded{path, std::move(opened), {}, {}, {}, {}};
    Project& project = loaded.opened.project;
    const auto seriesOf = [&](const std::shared_ptr<const Table>& table, const ProjectSource& source) {
        return makeSharedOffThread<SeriesData>(source.rows ? tableOfRows(*table, *source.rows) : table, source.column,
                                               stop);
    };
    loaded.series = seriesOf(loaded.opened.table, project.source);
    if (project.reference) {
        loaded.reference = seriesOf(loaded.opened.referenceTable, *project.reference);
    }
    loaded.unfinished =
        Checkpoints().latestFor(loaded.series->series.values(),
                                loaded.reference ? loaded.reference->series.values() : std::span<const double>());
    if (const std::shared_ptr<const ProfileResult> result = std::exchange(project.profile, nullptr)) {
        loaded.profile =
            makeSharedOffThread<ProfileData>(*result, result->complete ? ProfileState::Complete : ProfileState::Partial,
                                             1.0, project.readout, result->selfJoin ? nullptr : loaded.reference);
    }
    for (const std::shared_ptr<const Answer>& answer : project.answers) {
        const bool compares = answer->question.kind == QuestionKind::Compare && !answer->question.range;
        loaded.answers.push_back(
            makeSharedOffThread<AnswerData>(answer, loaded.series, compares ? loaded.reference : nullptr));
    }
    return loaded;
}

} // namespace

void ProjectLoader::open(const QString& path, const QString& source) {
    start([this, path, source](const JobContext& job) {
        try {
            OpenedProject opened =
                openProject(QFileInfo(path).filesystemFilePath(), QFileInfo(source).filesystemFilePath(),
                            {.onProgress = job.progressCallback(), .stop = job.stop()});
            job.deliver([this, project = makeSharedOffThread<LoadedProject>(
                                   prepareProject(path, std::move(opened), job.stop()))] { emit loaded(*project); });
        } catch (const SourceNotFound& error) {
            job.deliver([this, path, message = fromUtf8(error.what())] { emit sourceMissing(path, message); });
        }
    });
}

} // namespace refrain::ui

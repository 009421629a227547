#include "engine/project/OpenProject.h"

#include "engine/core/Paths.h"
#include "engine/io/ReadTable.h"
#include "engine/samples/Samples.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace refrain {
namespace {

template <typename Value>
void addToChecksum(uLong& checksum, std::span<const Value> values) {
    if (!values.empty()) {
        checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(values.data()), values.size_bytes());
    }
}

std::shared_ptr<const Table> readSource(const ProjectSource& source, const Task& task) {
    if (!source.sample.empty()) {
        return std::make_shared<const Table>(generateSample(source.sample));
    }
    if (std::error_code ignored; !source.path.empty() && !std::filesystem::exists(source.path, ignored)) {

        throw SourceNotFound(fmt::format("The project's data, \"{}\", has been moved or deleted. Put it beside the "
                                         "project, or say where it is (--source).",
                                         utf8Of(source.path)));
    }
    ImportOptions options = source.options;
    options.threads = task.threads;
    const DataSource data =
        source.path.empty() ? DataSource::fromMemory(source.pasted) : DataSource::fromPath(source.path, task.stop);
    return std::make_shared<const Table>(importTable(data, options, task.onProgress, task.stop).table);
}

/// Returns whether the table is the one that was described. If not, `source` is made to describe it.
bool confirmSource(ProjectSource& source, const Table& table) {
    const std::uint32_t stored = std::exchange(source.checksum, checksumOf(table));
    const bool hasColumn =
        source.column < table.columns.size() && table.columns[source.column].role == ColumnRole::Numeric;
    if (stored == source.checksum && hasColumn) {
        return true;
    }
    if (!hasColumn || table.columns[source.column].name != source.columnName) {
        const auto named = std::ranges::find_if(table.columns, [&](const Column& column) {
            return column.name == source.columnName && column.role == ColumnRole::Numeric;
        });
        source.column = named != table.columns.end() ? named - table.columns.begin() : table.findColumn();
    }
    if (source.rows && source.rows->end > table.rows) {
        source.rows.reset();
    }
    return false;
}

void openReference(OpenedProject& opened, const Task& task) {
    Project& project = opened.project;
    std::string problem;
    try {
        opened.referenceTable = readSource(*project.reference, task);
        problem = confirmSource(*project.reference, *opened.referenceTable) ? "" : "has changed";
    } catch (const InputError&) {
        project.reference.reset();
        problem = "cannot be read any more";
    }
    if (!problem.empty()) {
        opened.notices.push_back(fmt::format("The series to compare with {}, so run the comparison again.", problem));
        opened.changed = true;
        project.profile = project.profile && project.profile->selfJoin ? project.profile : nullptr;
        std::erase_if(project.answers, [](const auto& answer) {
            return answer->question.kind == QuestionKind::Compare && !answer->question.range;
        });
    }
}

} // namespace

std::uint32_t checksumOf(const Table& table) {
    uLong checksum = 0;
    std::vector<double> block;
    for (const Column& column : table.columns) {
        for (std::span<const double> rest = column.values; !rest.empty(); rest = rest.subspan(block.size())) {
            block.resize(std::min<std::size_t>(rest.size(), 4096));
            // There are many NaNs, and which one a missing value gets is no part of the data.
            std::ranges::transform(rest.first(block.size()), block.begin(), [](double value) {
                return std::isnan(value) ? std::numeric_limits<double>::infinity() : value;
            });
            addToChecksum<double>(checksum, block);
        }
    }
    addToChecksum<std::int64_t>(checksum, table.time.nanoseconds);
    addToChecksum<double>(checksum, table.time.elapsed);
    return static_cast<std::uint32_t>(checksum);
}

ProjectSource describeSource(const Series& series, const DataSource* origin, const ImportOptions& options) {
    const Table& table = series.table();
    ProjectSource source{.options = options,
                         .column = series.column(),
                         .columnName = table.columns[series.column()].name,
                         .checksum = checksumOf(table)};
    if (origin != nullptr && origin->bytes()) {
        source.pasted = *origin->bytes();
    } else if (origin != nullptr) {
        source.path = std::filesystem::absolute(origin->path()).lexically_normal();
    }
    if (series.size() < table.rows) {
        source.rows = {series.firstRow(), series.firstRow() + series.size()};
    }
    return source;
}

Series OpenedProject::series() const {
    const Series whole(table, project.source.column);
    return project.source.rows ? whole.slice(project.source.rows->begin, project.source.rows->end) : whole;
}

OpenedProject openProject(const std::filesystem::path& path, const std::filesystem::path& source, const Task& task) {
    OpenedProject opened;
    Project& project = opened.project = readProject(path, &opened.notices);
    if (!source.empty()) {
        project.source.path = std::filesystem::absolute(source).lexically_normal();
        project.source.sample.clear();
    }
    opened.changed = !source.empty() || !opened.notices.empty();
    opened.table = readSource(project.source, task.part(0, project.reference ? 0.5 : 1));
    if (project.reference) {
        openReference(opened, task.part(0.5, 1));
    }
    if (!confirmSource(project.source, *opened.table)) {
        opened.notices.push_back(
            fmt::format("{} has changed since the project was saved, so its results must be computed again. "
                        "The notes and masks are kept at their old positions.",
                        opened.table->sourceName));
        opened.changed = true;
        project.profile = nullptr;
        project.answers.clear();
    }
    if (!resultsFit(project, opened.series(), opened.referenceTable.get())) {
        throw InputError("The project is damaged: its results do not fit its data. Use another copy.");
    }
    return opened;
}

} // namespace refrain

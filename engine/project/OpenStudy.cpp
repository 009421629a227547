#include "engine/core/Paths.h"
#include "engine/io/ReadTable.h"
#include "engine/project/ProjectFile.h"
#include "engine/series/prepare/Preparation.h"
#include "engine/series/samples/Samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace refrain {
namespace {

std::shared_ptr<const Table> readTableOf(const Source& source, const Task& task) {
    if (!source.sample.empty()) {
        return prepareTable(std::make_shared<const Table>(generateSample(source.sample)), source.steps, task.stop);
    }
    if (std::error_code ignored; !source.pasted && !std::filesystem::exists(source.path, ignored)) {
        throw SourceNotFound(fmt::format("The project's data, \"{}\", has been moved or deleted. Put it beside the "
                                         "project, or say where it is.",
                                         utf8Of(source.path)),
                             {"source"});
    }
    ImportOptions options = source.options;
    options.threads = task.threads;
    options.analysedColumn.reset(); // The project does not say which it was.
    Table table = importTable(*source.data(), options, task.onProgress, task.stop).table;
    return prepareTable(
        std::make_shared<const Table>(withJoinedFiles(std::move(table), source.joined, options, task.stop)),
        source.steps, task.stop);
}

/// The guesses have improved since 0.1. Where they now read an unchanged file otherwise, the earlier ones are kept,
/// since the results and notes are about those rows.
std::shared_ptr<const Table> readAsSaved(Source& source, const Task& task) {
    std::shared_ptr<const Table> present;
    std::exception_ptr refusal;
    Source tried = source;
    for (int attempt = 0; attempt < 3; ++attempt) {
        try {
            const auto table = readTableOf(tried, task);
            if (const std::uint32_t checksum = checksumOf(*table); checksum == source.checksum.value_or(checksum)) {
                source.checksum = checksum;
                source.options = tried.options;
                return table;
            }
            present = attempt == 0 ? table : present;
        } catch (const InputError&) {
            refusal = attempt == 0 ? std::current_exception() : refusal;
        }
        if (std::exchange(tried.options.earlierGuesses, true)) { // 0.1 found no time in some that have one.
            tried.options.timeColumns.emplace();
        }
    }
    if (refusal) {
        std::rethrow_exception(refusal);
    }
    source.checksum = checksumOf(*present);
    return present;
}

/// A sheet that was put in front of the saved one must not take its place.
void keepSheet(Source& source, const Task& task) {
    if (!source.options.sheet.empty() || source.sheet.empty() || source.table->sheet == source.sheet) {
        return;
    }
    Source named = source;
    named.options.sheet = source.sheet;
    try {
        named.table = readTableOf(named, task);
    } catch (const InputError&) {
        return; // It has been renamed.
    }
    named.checksum = checksumOf(*named.table);
    source = std::move(named);
}

/// Earlier versions stored less of an anchor, and version 1 the rows alone. The rest is known while the data is the
/// same.
void completeAnchors(Study& study, const Source& source) {
    AnchorFinder finder(source);
    for (Annotation& annotation : study.annotations) {
        Anchor& anchor = annotation.anchor;
        if (annotation.source == source.id && anchor.length == 0 && annotation.rows == anchor.rows) {
            const Table& table = *source.table;
            anchor =
                finder.anchorAt(table.numericColumnLabelled(anchor.column).value_or(table.findColumn()), anchor.rows);
        }
    }
}

void readSource(OpenedStudy& opened, Source& source, const OpenOptions& options, const Task& task) {
    Study& study = opened.study;
    const std::optional<std::uint32_t> stored = source.checksum;
    const auto known =
        std::ranges::find_if(options.known, [&](const Source& each) { return each.table && each.readsLike(source); });
    if (known != options.known.end()) {
        source.table = known->table;
        source.checksum = known->checksum ? *known->checksum : checksumOf(*source.table);
    } else {
        source.table = readAsSaved(source, task);
        keepSheet(source, task);
    }
    source.sheet = source.table->sheet;
    followColumns(study, source.id);
    placeAnnotations(study, source.id);
    if (source.checksum == stored) {
        completeAnchors(study, source);
        return;
    }
    study.forgetResults(source.id);
    opened.notices.push_back(fmt::format("{} has changed since the project was saved, so its results must be computed "
                                         "again. The notes and masks are kept.{}",
                                         source.name(), unplacedNotice(study, source.id)));
    opened.changed = true;
}

// Whether every position and column that a project stored lies inside its series.

/// `otherRows` are those of the series that the indices point into.
bool profileFits(const ProfileResult& result, std::int64_t rows, std::int64_t otherRows) {
    const Profile& profile = result.profile;
    if (result.window < shortestWindow || result.window > std::min(rows, otherRows) || profile.neighbours < 1) {
        return false;
    }
    const std::int64_t windows = rows - result.window + 1;
    const auto isNeighbour = [&](std::int64_t index) {
        return index >= noNeighbour && index <= otherRows - result.window;
    };
    if (result.spec.kind == ProfileKind::Sum) {
        return std::ssize(profile.sum) == windows;
    }
    if (result.spec.kind == ProfileKind::Summary) {
        const kernels::MatrixSummary& summary = profile.summary;
        return summary.rows > 0 && std::ssize(summary.cells) == std::int64_t{summary.rows} * summary.columns &&
               std::ranges::all_of(summary.cells, [&](const auto& cell) {
                   return cell.position >= noNeighbour && cell.position < windows && isNeighbour(cell.index);
               });
    }
    return std::ssize(profile.distance) == windows * profile.neighbours &&
           std::ranges::all_of(profile.index, isNeighbour) &&
           profile.index.size() == (result.spec.kind == ProfileKind::NearestDistance ? 0 : profile.distance.size());
}

bool scoresFit(const Result& result, std::int64_t rows) {
    const auto hasAllRows = [&](const std::vector<double>& scores) { return std::ssize(scores) == rows; };
    const RowScores* scores = result.scores.get();
    return scores == nullptr || (hasAllRows(scores->rows) && std::ranges::all_of(scores->columns, hasAllRows) &&
                                 (scores->columns.empty() || scores->columns.size() == result.channels.size()));
}

bool resultFits(const Result& result, const Series& series) {
    const std::vector<Column>& columns = series.table().columns;
    const auto isChannel = [&](std::size_t column) {
        return column < columns.size() && columns[column].role == ColumnRole::Numeric;
    };
    const auto findingFits = [&](const Finding& finding) {
        const auto isStart = [&](std::int64_t position) {
            return position >= 0 && position <= series.size() - finding.length;
        };
        const auto lengths = cellOr(finding.cells, "lengths", std::vector<std::int64_t>());
        const auto endsInside = [&](std::int64_t length, std::int64_t start) {
            return length > 0 && isStart(start) && length <= series.size() - start;
        };
        return (lengths.empty() || std::ranges::equal(lengths, finding.starts(), endsInside)) && finding.length > 0 &&
               (isStart(finding.position) || finding.outside) && finding.column.value_or(0) < columns.size() &&
               std::ranges::all_of(finding.channels, isChannel) &&
               (finding.matchesAreElsewhere || std::ranges::all_of(finding.matches, isStart));
    };
    // A row of a further table need not be about any rows.
    const auto tableFits = [&](const auto& table) {
        return std::ranges::all_of(table.second,
                                   [&](const Finding& row) { return row.length == 0 || findingFits(row); });
    };
    return std::ranges::all_of(result.channels, isChannel) && std::ranges::all_of(result.findings, findingFits) &&
           std::ranges::all_of(result.tables, tableFits) && scoresFit(result, series.size());
}

void checkResults(const Study& study) {
    const auto isRead = [&](const SeriesDef& def) { return study.source(def.source).table != nullptr; };
    const auto profileIsSound = [&](const KeptProfile& kept) {
        const SeriesDef& other = kept.against ? *kept.against : kept.series;
        return !isRead(kept.series) || !isRead(other) ||
               (kept.result->selfJoin != kept.against.has_value() &&
                profileFits(*kept.result, study.seriesOf(kept.series).size(), study.seriesOf(other).size()));
    };
    const auto resultIsSound = [&](const std::shared_ptr<const Result>& kept) {
        return !isRead(kept->recipe.series) || resultFits(*kept, study.seriesOf(kept->recipe.series));
    };
    if (!std::ranges::all_of(study.profiles, profileIsSound) || !std::ranges::all_of(study.results, resultIsSound)) {
        throw InputError("The project is damaged: its results do not fit its data. Use another copy.");
    }
}

} // namespace

void readSources(OpenedStudy& opened, const OpenOptions& options, const Task& task) {
    Study& study = opened.study;
    const SourceId needed = study.currentSeries().def.source;
    opened.changed = opened.changed || !opened.notices.empty() || !options.movedSource.empty();
    const std::filesystem::path former = study.source(needed).path;
    for (Source& source : study.sources) {
        if (!options.movedSource.empty() && (source.id == needed || (!former.empty() && source.path == former))) {
            source.path = std::filesystem::absolute(options.movedSource).lexically_normal();
            source.sample.clear();
            source.pasted.reset();
        }
    }
    const auto count = static_cast<double>(study.sources.size());
    double done = 0;
    for (Source& source : study.sources) {
        try {
            readSource(opened, source, options, task.part(done / count, (done + 1) / count));
        } catch (const InputError&) {
            if (source.id == needed && options.known.empty()) {
                throw;
            }
            opened.notices.push_back(
                fmt::format("{} cannot be read any more. What was written about it is kept.", source.name()));
        }
        ++done;
    }
    checkResults(study);
}

OpenedStudy openStudy(const std::filesystem::path& path, const OpenOptions& options, const Task& task) {
    OpenedStudy opened;
    opened.study = readStudy(path, &opened.notices);
    readSources(opened, options, task);
    return opened;
}

} // namespace refrain

// engine/project as 0.1 had it, and the reading of version 1.
#include "engine/compat/Conversions.h"
#include "engine/project/Container.h"
#include "engine/project/OpenProject.h"
#include "engine/project/ProjectFields.h"
#include "engine/project/ProjectFile.h"
#include "engine/project/ResultChecks.h"
#include "engine/study/StudyMerge.h"

#include <algorithm>

namespace refrain {

template <>
inline constexpr int stored::lastValue<QuestionKind> = static_cast<int>(questionNames.size()) - 1;

namespace {

Project projectIn(const stored::Document& body) {
    auto project = stored::decoded<Project>(body);
    std::erase(project.answers, nullptr);
    return project;
}

} // namespace

Study stored::studyOfVersion1(const Document& body) {
    Study study = compat::studyOf(projectIn(body));
    for (Annotation& annotation : study.annotations) {
        annotation.rows.reset();
    }
    // Only the anomaly list's labels start with A.
    for (std::shared_ptr<const Result>& result : study.results) {
        if (result->recipe.analysis == "discords" || result->recipe.analysis == "channels") {
            Result relabelled = *result;
            for (Finding& finding : relabelled.findings) {
                std::ranges::replace(finding.label, 'A', 'D');
            }
            result = std::make_shared<const Result>(std::move(relabelled));
        }
    }
    return study;
}

ProjectSource describeSource(const Series& series, const DataSource* origin, const ImportOptions& options) {
    const Source source = origin != nullptr ? sourceOf(*origin, options, nullptr) : Source();
    const SeriesDef def = defOf(0, series);
    return {source.path, source.pasted ? *source.pasted : "", {}, options, def.column, def.columnName,
            def.rows,    checksumOf(series.table())};
}

void writeProject(std::ostream& out, const Project& project, const std::filesystem::path& path) {
    if (!project.study) {
        stored::writeContainer(out, projectFormatVersion, stored::encode(project), path);
        return;
    }
    Study merged =
        mergeStudies(compat::studyOf(compat::projectOf(*project.study)), compat::studyOf(project), *project.study);
    for (const Annotation& known : project.study->annotations) {
        for (Annotation& annotation : merged.annotations) {
            if (merged.source(annotation.source).isSameFileAs(project.study->source(known.source)) &&
                annotation.anchor.rows == known.anchor.rows) {
                annotation.anchor = known.anchor;
            }
        }
    }
    writeStudy(out, std::move(merged), path);
}

Project readProject(const std::filesystem::path& path, std::vector<std::string>* notices) {
    const stored::Container container = stored::readContainer(path);
    if (container.version > projectFormatVersion) {
        return compat::projectOf(readStudy(path, notices));
    }
    Project project = projectIn(container.body);
    container.locate(project.source.path, notices);
    if (project.reference) {
        container.locate(project.reference->path, notices);
    }
    return project;
}

Series OpenedProject::series() const {
    const Series whole(table, project.source.column);
    return project.source.rows ? whole.slice(project.source.rows->begin, project.source.rows->end) : whole;
}

OpenedProject openProject(const std::filesystem::path& path, const std::filesystem::path& source, const Task& task) {
    OpenedStudy read;
    Project project = readProject(path, &read.notices);
    read.study = compat::studyOf(project);
    readSources(read, {source}, task);

    const Study& study = read.study;
    const SeriesDef& def = study.currentSeries().def;
    const Project now = compat::projectOf(study);
    OpenedProject opened{{}, study.source(def.source).table, {}, std::move(read.notices), read.changed};
    if (project.reference) {
        opened.referenceTable =
            study.source(study.currentSeries().settings.get<SeriesDef>(setting::against).source).table;
    }
    const bool hasReference = opened.referenceTable && now.reference->checksum == project.reference->checksum;
    const bool hasData = now.source.checksum == project.source.checksum;
    opened.changed = opened.changed || (project.reference && !hasReference);
    project.source = now.source;
    project.reference = opened.referenceTable ? now.reference : std::nullopt;
    if (!hasData || (project.profile && !project.profile->selfJoin && !hasReference)) {
        project.profile = nullptr;
    }
    std::erase_if(project.answers, [&](const auto& answer) {
        return !hasData || (!hasReference && answer->question.kind == QuestionKind::Compare && !answer->question.range);
    });
    opened.project = std::move(project);
    return opened;
}

bool resultsFit(const Project& project, const Series& series, const Table* reference) {
    RowRange otherRows{0, reference != nullptr ? reference->rows : 0};
    if (const std::optional<RowRange> chosen = project.reference ? project.reference->rows : std::nullopt) {
        if (chosen->empty() || chosen->within(otherRows) != *chosen) {
            return false;
        }
        otherRows = *chosen;
    }
    const ProfileResult* profile = project.profile.get();
    return (profile == nullptr ||
            profileFits(*profile, series.size(), profile->selfJoin ? series.size() : otherRows.size())) &&
           std::ranges::all_of(project.answers,
                               [&](const auto& answer) { return resultFits(compat::resultOf(*answer), series); });
}

} // namespace refrain

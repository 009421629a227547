#include "app/cli/Commands.h"
#include "app/cli/ProjectCommands.h"
#include "engine/analyses/Analyses.h"
#include "engine/analyses/PickedLists.h"
#include "engine/core/Errors.h"
#include "engine/export/ScoresExport.h"
#include "engine/profile/ProfileCache.h"
#include "engine/study/Events.h"

namespace refrain::cli {
namespace {

Result runAlone(const AnalysisOptions& options, const Study& study, const Recipe& recipe, bool showsDiscords,
                const std::stop_token& stop) {
    Inputs inputs = inputsFor(study, recipe);
    inputs.leftOut = showsDiscords ? "" : "profile";
    inputs.wantsMatches = false;
    Result result = [&] {
        ProgressLine progress{std::string(analysisNamed(recipe.analysis).title)};
        return runAnalysis(recipe, std::move(inputs), makeTask(options.compute, progress, stop));
    }();
    printNotices(result.notices);
    return result;
}

bool asksForProfile(const AnalysisOptions& options) {
    const ComputeFlags& compute = options.compute;
    return !options.project.empty() || !compute.variant.empty() || !compute.precision.empty() ||
           (compute.keeping && !compute.keeping->file.empty());
}

/// That of the one list that is wanted, or of the whole for a long series. Absent when there is to be a profile.
std::optional<Recipe> recipeWithoutProfile(const AnalysisOptions& options, const Recipe& whole, std::int64_t rows) {
    const Analysis* part = findAnalysis(options.only);
    const Analysis& first = part != nullptr ? *part : analysisNamed(options.analysis->parts.front());
    if (asksForProfile(options) || (first.isPickedWith && first.isPickedWith(whole.settings))) {
        return std::nullopt;
    }
    if (part == nullptr) {
        return rows > maxRowsWithProfile ? std::optional(whole) : std::nullopt;
    }
    return Recipe{options.only, whole.series, completeSettings(part->parameters, whole.settings)};
}

/// The parts share one profile, whose kernel the flags may choose.
Result runParts(const AnalysisOptions& options, Study& study, const Recipe& recipe, const std::stop_token& stop) {
    const Series series = study.seriesOf(recipe.series);
    const Settings& settings = recipe.settings;
    const auto profile = std::make_shared<const ProfileResult>(computeWithProgress(
        makeRequest(options.compute, series.values(), settings.get<std::int64_t>(setting::window)), "Computing", stop));
    reportRun(*profile);

    const std::shared_ptr<const Result> found = [&] {
        ProgressLine progress("Looking for anomalies");
        Task task = makeTask(options.compute, progress, stop);
        task.profiles = std::make_shared<ProfileCache>(0);
        task.profiles->keepSelfJoin(series.values(), profile);
        return runAndKeep(study, *options.analysis, settings, task, [&](Inputs& inputs) {
            inputs.wantsMatches = !options.project.empty();
            inputs.leftOut = options.only == "motifs" ? "anomalies" : "";
        });
    }();
    if (found->table("discords").empty()) {
        printNotice("Nothing was found: every window is constant, holds a missing value or has no neighbour.");
    }
    printNotices(std::span(found->notices).subspan(profile->notices.size()));
    saveProject(study, options.project);
    return options.only.empty() ? *found : *found->part(options.only);
}

/// Absent unless it is asked for.
std::optional<Output> outputForScores(const AnalysisOptions& options, const Output& list, const std::stop_token& stop) {
    if (options.scores.empty()) {
        return std::nullopt;
    }
    if (options.only == "motifs") {
        throw InputError("The scores are those of the anomalies. Leave out --only motifs, or --scores.");
    }
    Output scores({.path = options.scores, .format = {}, .offered = {"csv"}}, stop);
    if (!scores.isFile() && !list.isFile()) {
        throw InputError("Standard output has room for the list or the scores. Name a file for one of them.");
    }
    return scores;
}

} // namespace

void runAnalysisCommand(const AnalysisOptions& options, const std::stop_token& stop) {
    const Output output(options.output, stop);
    const bool hasParts = !options.analysis->parts.empty();
    if (options.curves && !output.wantsJson()) {
        throw InputError("Only JSON has room for the curves. Add --json, or leave out --curves.");
    }
    if (hasParts && output.format() == "csv" && options.only.empty()) {
        throw InputError("A CSV file holds one table. Add --only motifs or --only anomalies, or use --json for both.");
    }
    const std::optional<Output> scoresOutput = outputForScores(options, output, stop);
    checkProjectName(options.project);
    Study study = loadStudy(options.input, options.compute.threads, stop);
    const Recipe recipe{std::string(options.analysis->id), study.currentSeries().def,
                        resolveSettings(options.settings, study, options.input, options.compute.threads, stop)};
    const std::optional<Recipe> alone =
        hasParts ? recipeWithoutProfile(options, recipe, study.seriesOf(recipe.series).size()) : recipe;
    Result result =
        alone ? runAlone(options, study, *alone, output.wantsJson(), stop) : runParts(options, study, recipe, stop);
    if (scoresOutput) {
        const Result& scored = result.parts.empty() ? result : *result.part(mainList(FindingKind::Anomaly).id);
        scoresOutput->write([&](std::ostream& out) { writeScores(out, study.seriesOf(recipe.series), scored, stop); });
    }
    const std::optional<SeriesDef> other = hasParts ? std::nullopt : recipe.other();
    output.write(study.seriesOf(recipe.series), withEventLabels(std::move(result), eventsOf(study, recipe.series)),
                 {study.seriesOf(other.value_or(recipe.series)), options.curves, stop});
}

} // namespace refrain::cli

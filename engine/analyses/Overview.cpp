#include "engine/analyses/Overview.h"

#include "engine/analyses/Parts.h"
#include "engine/profile/ProfileCache.h"

namespace refrain {
namespace {

constexpr std::string_view regimesId = "regimes";

void shareProfile(Task& task, const Series& series, const std::shared_ptr<const ProfileResult>& profile) {
    if (!task.profiles) {
        task.profiles = std::make_shared<ProfileCache>(0);
    }
    task.profiles->keep(profileKeyOf(series.values(), std::nullopt, profile->window, profile->spec), profile);
}

} // namespace

std::vector<std::string> Overview::notices() const {
    std::vector<std::string> all = profile->notices;
    for (const Result* result : {&lists.motifs, anomalies.get(), regimes.get()}) {
        if (result != nullptr) {
            all.insert(all.end(), result->notices.begin(), result->notices.end());
        }
    }
    return all;
}

std::vector<Parameter> overviewParameters() {
    std::vector<Parameter> parameters = analysisNamed(motifsId).parameters;
    parameters.push_back(*analysisNamed(regimesId).parameter(regimesId));
    parameters.push_back(*analysisNamed(regimesId).parameter("method"));
    std::ranges::copy(analyses::normalParameters(), std::back_inserter(parameters));
    return parameters;
}

Overview runOverview(Study& study, const Settings& settings, const OverviewOptions& options, Task task) {
    const SeriesDef def = study.currentSeries().def;
    const Series series = study.seriesOf(def);
    const auto window = settings.get<std::int64_t>(setting::window);
    study.applySettings(def, settings);

    const double split = options.profile ? 0 : 0.1;
    Overview overview{options.profile ? options.profile
                                      : profileOf(series.values(), std::nullopt, window, {}, task.part(0, split)),
                      {},
                      {},
                      {}};
    shareProfile(task, series, overview.profile);
    study.adopt({def, std::nullopt, overview.profile});
    overview.lists = pickLists(series, *overview.profile, pickingIn(study.settingsOf(def)), task.stop);

    const auto run = [&](std::string_view id, const Task& part) {
        const Recipe recipe = recipeFor(study, def, id);
        Inputs inputs = inputsFor(study, recipe);
        inputs.wantsMatches = options.wantsMatches;
        auto result = std::make_shared<const Result>(runAnalysis(recipe, std::move(inputs), part));
        study.keep(result);
        return result;
    };
    if (wantsMotifSets(study.settingsOf(def))) {
        study.open(motifsId);
        overview.lists.motifs = *run(motifsId, task.part(split, 0.25));
    }
    if (options.withAnomalies) {
        study.open(anomaliesId);
        overview.anomalies = run(anomaliesId, task.part(0.25, 0.95));
    }
    study.open(regimesId).settings.set(regimesId, settings.find<std::int64_t>(regimesId));
    study.open(regimesId).settings.set("method", settings.find<std::string>("method"));
    overview.regimes = run(regimesId, task.part(0.95, 1));
    return overview;
}

void updateAnomalyLists(Study& study, Task task) {
    for (const StudySeries& each : study.series) {
        const std::shared_ptr<const ProfileResult> profile = study.currentProfile(each.def);
        if (study.opened(anomaliesId) == nullptr || !study.source(each.def.source).table || !profile ||
            !isOrdinaryProfile(*profile)) {
            continue;
        }
        shareProfile(task, study.seriesOf(each.def), profile);
        study.keep(runAnalysis(study, recipeFor(study, each.def, anomaliesId), task));
    }
}

} // namespace refrain

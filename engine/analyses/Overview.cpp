#include "engine/analyses/Overview.h"

#include "engine/algorithms/SuggestWindow.h"
#include "engine/analyses/Parts.h"
#include "engine/profile/Planner.h"
#include "engine/profile/ProfileCache.h"

#include <future>

namespace refrain {
namespace {

constexpr std::string_view regimesId = "regimes";

/// Each list leaves a GPU idle while it works on the CPU, so the three can run side by side.
bool canShareDevice(const Series& series, const Task& task) {
    constexpr std::int64_t mostRows = 2'000'000;
    return series.size() <= mostRows && task.threadCount() >= 4 && task.job.memoryLimit == 0 &&
           task.job.workers.empty() && deviceFor(task.device).kind == kernels::DeviceKind::Gpu;
}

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

void setSuggestedWindow(Settings& settings, std::int64_t window) {
    settings.set(setting::window, window);
    settings.set(setting::anyLength, !settings.has(setting::sets));
}

Overview runOverview(Study& study, Settings settings, const OverviewOptions& options, Task task) {
    const SeriesDef def = study.currentSeries().def;
    const Series series = study.seriesOf(def);
    if (!settings.has(setting::window)) {
        setSuggestedWindow(settings, suggestWindow(series.values()).window);
    }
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

    study.open(regimesId).settings.set(regimesId, settings.find<std::int64_t>(regimesId));
    study.open(regimesId).settings.set("method", settings.find<std::string>("method"));
    const bool isShared = options.withAnomalies && canShareDevice(series, task);
    const auto start = [&](std::string_view id, Task part) {
        const Recipe recipe = recipeFor(study, def, id);
        Inputs inputs = inputsFor(study, recipe);
        inputs.wantsMatches = options.wantsMatches;
        const bool isBeside = isShared && id != anomaliesId;
        if (isBeside) { // It is too short to need a checkpoint, and only this thread may report.
            part = {.device = task.device, .threads = task.threads, .stop = task.stop, .profiles = task.profiles};
        }
        return std::async(isBeside ? std::launch::async : std::launch::deferred, [recipe, inputs, part] {
            return std::make_shared<const Result>(runAnalysis(recipe, inputs, part));
        });
    };
    const bool wantsSets = wantsMotifSets(study.settingsOf(def));
    auto sets = wantsSets ? start(motifsId, task.part(split, 0.25)) : std::future<std::shared_ptr<const Result>>();
    auto regimes = start(regimesId, task.part(0.95, 1));
    const auto keep = [&](auto& pending) {
        std::shared_ptr<const Result> result = pending.get();
        study.open(result->recipe.analysis);
        study.keep(result);
        return result;
    };
    if (wantsSets && !isShared) {
        overview.lists.motifs = *keep(sets);
    }
    if (options.withAnomalies) {
        auto anomalies = start(anomaliesId, task.part(0.25, 0.95));
        overview.anomalies = keep(anomalies);
    }
    if (sets.valid()) {
        overview.lists.motifs = *keep(sets);
    }
    overview.regimes = keep(regimes);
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

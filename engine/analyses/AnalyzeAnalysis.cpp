// The first look at a series: its motifs, anomalies and regimes.
#include "engine/analyses/Analyses.h"
#include "engine/analyses/Parts.h"
#include "engine/analyses/PickedLists.h"
#include "engine/profile/Planner.h"
#include "engine/profile/ProfileCache.h"
#include "engine/profile/search/TopDiscords.h"

#include <algorithm>
#include <future>
#include <iterator>

namespace refrain::analyses {

Analysis anomalies();
Analysis motifs();
Analysis regimes();

namespace {

/// Each list has stretches that use one core, so the three gain by running side by side. On the CPU that would exceed
/// a limit on the threads.
bool canShareDevice(const Series& series, const Task& task) {
    constexpr std::int64_t maxRowsPerThread = 1'000'000; // It takes more memory, which larger machines have.
    return series.size() <= maxRowsPerThread * std::max(task.threadCount(), 2) && task.job.memoryLimit == 0 &&
           task.job.workers.empty() &&
           (task.threadCount() >= std::max(kernels::cpuDevice().cores, 2) ||
            (task.threadCount() >= 4 && deviceFor(task.device, 0).kind == kernels::DeviceKind::Gpu));
}

void runAnalyze(const Inputs& inputs, Result& result, const Task& given) {
    Task task = given;
    task.profiles = task.profiles ? task.profiles : std::make_shared<ProfileCache>(0);
    const bool listsPairs = analysisNamed("motifs").isPickedWith(inputs.settings);
    checkWindow(inputs.window(), inputs.series.size());
    const std::span<const double> values = inputs.series.values();
    const bool listsDiscords = inputs.leftOut != "profile";
    if (listsPairs || (listsDiscords && inputs.series.size() <= maxRowsWithProfile)) {
        result.profile = profileOf(values, std::nullopt, inputs.window(), {}, task.part(0, 0.1));
    } else if (listsDiscords) {
        result.profile = task.profiles->find(profileKeyOf(values, std::nullopt, inputs.window(), {}));
    }
    if (result.profile) {
        result.notices = result.profile->notices;
    }

    const auto recipeOf = [&](std::string_view id) {
        return Recipe{std::string(id), result.recipe.series,
                      completeSettings(analysisNamed(id).parameters, inputs.settings)};
    };
    const bool sharesDevice = inputs.leftOut != "anomalies" && canShareDevice(inputs.series, task);
    // It is too short to need a checkpoint, and only this thread may report.
    const Task beside{.device = task.device, .threads = task.threads, .stop = task.stop, .profiles = task.profiles};
    const auto pick = [&, profile = result.profile] {
        if (profile) {
            return pickLists(inputs.series, *profile, inputs.picking(), task.stop);
        }
        return listsDiscords ? listsOf(quickDiscords({values, std::nullopt, inputs.window()}, inputs.picking(),
                                                     sharesDevice ? beside : task.part(0, 0.1)))
                             : PickedLists();
    };
    auto picking = std::async(sharesDevice ? std::launch::async : std::launch::deferred, pick);
    if (!sharesDevice) {
        picking.wait();
    }
    const auto start = [&](std::string_view id, const Task& inTurn, bool mayRunBeside) {
        const bool isBeside = sharesDevice && mayRunBeside;
        return std::async(isBeside ? std::launch::async : std::launch::deferred,
                          [&, recipe = recipeOf(id), part = isBeside ? beside : inTurn] {
                              Inputs own = inputs;
                              own.settings = recipe.settings;
                              own.onPartial = {};
                              return std::make_shared<const Result>(runAnalysis(recipe, std::move(own), part));
                          })
            .share();
    };
    const auto sets =
        listsPairs ? std::shared_future<std::shared_ptr<const Result>>() : start("motifs", task.part(0.1, 0.25), true);
    const auto changes = start("regimes", task.part(0.95, 1), true);
    if (!listsPairs && !sharesDevice) {
        sets.wait();
    }
    if (inputs.leftOut != "anomalies") {
        result.parts.push_back(start("anomalies", task.part(sharesDevice ? 0.1 : 0.25, 0.95), false).get());
    }
    PickedLists picked = picking.get();
    if (!result.profile && picked.discords.approximate) {
        result.notices.emplace_back("The discords come from a draft of the profile, since exact ones would take long. "
                                    "The analysis \"discords\" finds the exact ones.");
    }
    picked.motifs.recipe = recipeOf("motifs");
    result.approximate = picked.discords.approximate;
    result.tables["discords"] = std::move(picked.discords.findings);
    result.parts.insert(result.parts.begin(),
                        listsPairs ? std::make_shared<const Result>(std::move(picked.motifs)) : sets.get());
    result.parts.push_back(changes.get());

    for (const std::shared_ptr<const Result>& part : result.parts) {
        result.notices.insert(result.notices.end(), part->notices.begin(), part->notices.end());
    }
}

Layout analyzeLayout() {
    using namespace field;
    std::vector<Listing> listings;
    const auto take = [&](const Analysis& part) {
        for (Listing listing : part.layout.listings) {
            listing.part = part.id;
            listings.push_back(std::move(listing));
        }
    };
    take(motifs());
    listings.push_back(
        {.key = "discords",
         .isFurther = true,
         .json = {position, distance(),
                  matchOrMinusOne.named("neighbour").meaning("Where its nearest neighbour starts"), field::time}});
    take(anomalies());
    take(regimes());
    // Of the regimes, a terminal and JSON give only where they change.
    for (Listing& listing : std::span(listings).last(2)) {
        listing.text.clear();
    }
    Listing& boundaries = *std::prev(listings.end(), 2);
    boundaries.sheet = "Regimes";
    boundaries.json.clear();
    boundaries.beside = {derived("regimes", FieldType::Wholes, "The behaviour changes at",
                                 "The positions at which the behaviour changes, the clearest first",
                                 [](const Entry& entry) -> Cell { return entry.result.positions(); })};
    // With a profile, this is among the facts of its run.
    const Field isDraft = approximate.when([](const Result& result) { return result.profile == nullptr; });
    return {{window, profileKind, metric, isDraft}, std::move(listings)};
}

} // namespace

Analysis analyze() {
    std::vector<Parameter> parameters = motifs().parameters;
    parameters.front().mayStayUnset = false;
    const Analysis segmenting = regimes();
    parameters.push_back(*segmenting.parameter("regimes"));
    parameters.push_back(*segmenting.parameter("method"));
    std::ranges::copy(normalParameters(), std::back_inserter(parameters));
    return {.id = "analyze",
            .title = "First look",
            .purpose = "Find the motifs, the anomalies and the regimes, with nothing to choose",
            .parameters = std::move(parameters),
            .layout = analyzeLayout(),
            .parts = {"motifs", "anomalies", "regimes"},
            .run = runAnalyze};
}

} // namespace refrain::analyses

#include "engine/export/StudyReport.h"

#include "engine/analyses/Analyses.h"
#include "engine/analyses/PickedLists.h"
#include "engine/core/Errors.h"
#include "engine/profile/ProfileCache.h"
#include "engine/study/Events.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

namespace refrain {
namespace {

void describeProfile(PickedLists& lists, const ProfileResult& profile, const FindingOptions& picking) {
    constexpr std::array<std::string_view, kernels::allPrecisions.size()> precisions{"Exact", "Approximate", "Draft"};
    Result& motifs = lists.motifs;
    motifs.summary = fmt::format(
        "{} {} profile{}, {} distance.", precisions.at(static_cast<std::size_t>(profile.plan.variant.precision())),
        nameOf(profile.spec.kind), profile.selfJoin ? "" : " against a second series", nameOf(profile.spec.metric));
    motifs.notices = profile.notices;
    if (!profile.plan.variant.exact) {
        const char* caveat = profile.plan.variant.precision() == Precision::Draft
                                 ? "This is from a draft profile, in which a window may have a nearer neighbour."
                                 : "This is from an approximate profile, which was computed in single precision.";
        motifs.notices.emplace_back(caveat);
        lists.discords.notices.emplace_back(caveat);
    }
    if (!profile.complete) {
        motifs.notices.emplace_back("The run was stopped, so these are only the best distances so far.");
    }
    if (picking.mask != Mask() || !picking.dismissed.empty()) {
        motifs.notices.emplace_back("Some windows are masked or dismissed, and so not ranked.");
    }
    Curve curve{"Matrix profile", profile.profile.sum};
    for (std::size_t entry = 0; entry < profile.profile.distance.size(); entry += profile.profile.neighbours) {
        curve.values.push_back(profile.profile.distance[entry]);
    }
    if (!curve.values.empty()) {
        motifs.curves.push_back(std::move(curve));
    }
}

/// The anomalies and the motifs. Where there is no anomaly list, the profile's discords stand in for it.
void addMainLists(std::vector<Result>& sections, const Study& study, const SeriesDef& def,
                  const std::stop_token& stop) {
    const std::shared_ptr<const Result> anomalies = study.result(def, mainList(FindingKind::Anomaly).id);
    if (anomalies) {
        sections.push_back(*anomalies);
    }
    if (const KeptProfile* kept = study.profile(def)) {
        const FindingOptions picking = pickingIn(study.settingsOf(def));
        const std::string_view id = mainList(FindingKind::Repeat).id;
        const std::shared_ptr<const Result> sets = study.result(def, id);
        const bool isOrdinary = isOrdinaryProfile(*kept->result);
        const bool hasSets = sets && !sets->isPicked && isOrdinary && sets->recipe == recipeFor(study, def, id);
        PickedLists lists = hasSets && anomalies ? listsOf({kept->result->window, {}, {}})
                                                 : pickLists(study.seriesOf(def), *kept->result, picking, stop);
        describeProfile(lists, *kept->result, picking);
        if (hasSets) {
            lists.motifs.isPicked = false;
            lists.motifs.findings = sets->findings;
            lists.motifs.summary = sets->summary + ' ' + lists.motifs.summary;
            lists.motifs.notices.insert(lists.motifs.notices.end(), sets->notices.begin(), sets->notices.end());
        }
        sections.push_back(std::move(lists.motifs));
        if (!anomalies || !isOrdinary) {
            sections.push_back(std::move(lists.discords));
        }
    }
}

/// The current series first, and then the others that could be read and have something to show.
std::vector<SeriesDef> reportedSeries(const Study& study) {
    std::vector<SeriesDef> reported{study.currentSeries().def};
    for (const StudySeries& each : study.series) {
        const bool hasResults =
            study.profile(each.def) != nullptr || !eventsOf(study, each.def).empty() ||
            std::ranges::count(study.results, each.def, [](const auto& kept) { return kept->recipe.series; }) > 0;
        if (each.def != reported.front() && study.source(each.def.source).table && hasResults) {
            reported.push_back(each.def);
        }
    }
    return reported;
}

/// A note stands under each reported series that it lies on. The rest stand under the first.
std::vector<ListedNote> reportedNotes(Study study, const std::vector<SeriesDef>& reported, const SeriesDef& def) {
    const auto liesOn = [](const Annotation& note, const SeriesDef& series) {
        return positionsOf(note, series).has_value();
    };
    std::erase_if(study.annotations, [&](const Annotation& note) {
        return !liesOn(note, def) &&
               (def != reported.front() ||
                std::ranges::any_of(reported, [&](const SeriesDef& other) { return liesOn(note, other); }));
    });
    return notesOf(study, def);
}

std::vector<Result> sectionsOf(const Study& study, const std::vector<SeriesDef>& reported, const SeriesDef& def,
                               const std::stop_token& stop) {
    const Series series = study.seriesOf(def);
    const std::vector<ListedEvent> events = eventsOf(study, def);
    std::vector<Result> sections;
    if (std::vector<ListedNote> notes = reportedNotes(study, reported, def); !notes.empty()) {
        sections.push_back(
            runAnalysis({std::string(listOf(Subject::Notes).id), def}, {.series = series, .notes = std::move(notes)}));
    }
    if (!events.empty()) {
        sections.push_back(*runAnalysis(study, {std::string(listOf(Subject::Events).id), def}));
    }
    addMainLists(sections, study, def, stop);
    for (const OpenAnalysis& open : study.analyses) {
        Task{.stop = stop}.advance(0);
        const Analysis& analysis = analysisNamed(open.id);
        if (const std::shared_ptr<const Result> result = study.result(def, open.id); result && !analysis.mainList) {
            sections.push_back(*result);
        } else if (analysis.subject == Subject::Events && &analysis != &listOf(Subject::Events) && !events.empty()) {
            try {
                sections.push_back(*runAnalysis(study, recipeFor(study, def, open.id)));
            } catch (const InputError&) {
                continue; // It is open for another series, and does not suit this one.
            }
        }
    }
    for (Result& section : sections) {
        section.recipe.series = def;
        if (!analysisNamed(section.recipe.analysis).readsNotes()) {
            section = withEventLabels(std::move(section), events);
        }
    }
    return sections;
}

} // namespace

void updateAnomalyLists(Study& study, Task task, const std::optional<SeriesDef>& leftOut) {
    const std::string_view id = mainList(FindingKind::Anomaly).id;
    task.profiles = task.profiles ? task.profiles : std::make_shared<ProfileCache>(0);
    for (const StudySeries& each : study.series) {
        const std::shared_ptr<const ProfileResult> profile = study.currentProfile(each.def);
        const auto isThisList = [&](const ReportItem& item) { return item.series == each.def && item.analysis == id; };
        const bool isReported = study.report.items.empty() || std::ranges::any_of(study.report.items, isThisList);
        if (isReported && each.def != leftOut && study.opened(id) != nullptr && study.source(each.def.source).table &&
            profile && isOrdinaryProfile(*profile)) {
            task.profiles->keepSelfJoin(study.seriesOf(each.def).values(), profile);
            study.keep(runAnalysis(study, recipeFor(study, each.def, id), task));
        }
    }
}

std::vector<Result> reportSections(const Study& study, const std::stop_token& stop) {
    const std::vector<SeriesDef> reported = reportedSeries(study);
    std::vector<Result> sections;
    for (const SeriesDef& def : reported) {
        std::ranges::move(sectionsOf(study, reported, def, stop), std::back_inserter(sections));
    }
    return sections;
}

} // namespace refrain

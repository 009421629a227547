#include "ui/bridge/ListRunner.h"

#include "engine/algorithms/TopDiscords.h"
#include "engine/analyses/Analyses.h"
#include "engine/analyses/MainLists.h"
#include "ui/bridge/ProfileRunner.h"
#include "ui/models/Formatting.h"

namespace refrain::ui {
namespace {

/// `list` in the place of a better one that is on its way. Discords stand in for anomalies.
std::shared_ptr<const ResultData> firstLookAt(const ResultData& list) {
    Result relabelled = *list.result;
    for (Finding& finding : relabelled.findings) {
        std::ranges::replace(finding.label, 'D', 'A');
    }
    auto first = std::make_shared<ResultData>(list);
    first->result = std::make_shared<const Result>(std::move(relabelled));
    first->partial = true;
    return first;
}

} // namespace

ListRunner::ListRunner(StudyDocument& document, Workspace& workspace, const ProfileRunner& profiles)
    : m_document(document), m_workspace(workspace), m_profiles(profiles), m_sets(document), m_anomalies(document) {
    for (const JobLane* lane : {&m_searchLane, &m_pickLane, &m_sets.lane, &m_anomalies.lane}) {
        connect(lane, &JobLane::busyChanged, this, &ListRunner::busyChanged);
        connect(lane, &JobLane::ended, this, [this](const JobOutcome& outcome) {
            if (outcome.state == JobState::Failed) {
                emit failed(fromUtf8(outcome.error));
            }
            show();
        });
    }
    for (const RankedList* list : {&m_sets, &m_anomalies}) {
        connect(list, &RankedList::changed, this, &ListRunner::show);
        connect(list, &RankedList::noticed, this, &ListRunner::noticed);
    }
    connect(&m_anomalies.lane, &JobLane::progressed, this, &ListRunner::progressed);
    connect(&workspace, &Workspace::profileChanged, this, &ListRunner::follow);
    connect(&document, &StudyDocument::changed, this, &ListRunner::follow);
}

void ListRunner::stop() {
    m_searchLane.requestStop();
    m_pickLane.requestStop();
    m_sets.lane.requestStop();
    m_anomalies.lane.requestStop();
}

void ListRunner::follow() {
    if (m_workspace.hasGrown()) {
        return;
    }
    searchAhead();
    const std::shared_ptr<const ProfileData>& shown = m_workspace.profile();
    const std::shared_ptr<const ProfileData> profile = shown && shown->state != ProfileState::Running ? shown : nullptr;
    const FindingOptions& picking = m_workspace.annotations().picking;
    if (profile == m_profile && picking == m_picking) {
        if (profile) {
            rank(false);
            show();
        }
        return;
    }
    if (!profile || !m_profile || &profile->result != &m_profile->result) {
        m_sets.clear();
        m_anomalies.clear();
    }
    m_profile = profile;
    m_picking = picking;
    m_discords = nullptr;
    if (!profile) {
        m_pickLane.abandon();
        return;
    }
    pick();
    rank(true);
}

void ListRunner::searchAhead() {
    const ProfileData* profile = m_workspace.profile().get();
    if (profile == nullptr || profile->state != ProfileState::Running || !isOrdinaryJob(profile->result)) {
        m_searched.reset();
        m_searchLane.abandon();
        return;
    }
    const FindingOptions& picking = m_workspace.annotations().picking;
    if (std::exchange(m_searched, picking) == picking) {
        return;
    }
    m_workspace.setList(MainList::Anomalies, nullptr);
    const bool onGpu = profile->result.plan.device.kind == kernels::DeviceKind::Gpu;
    m_searchLane.start([this, picking, data = m_workspace.series(), window = profile->result.window,
                        device = onGpu ? DeviceChoice::Gpu : DeviceChoice::Cpu](const JobContext& job) {
        if (const auto discords = searchTopDiscords({data->series.values(), std::nullopt, window}, picking,
                                                    {.device = device, .stop = job.stop()})) {
            const auto list = std::make_shared<const Result>(listsOf({window, {}, *discords}).discords);
            job.deliver([this, first = firstLookAt(ResultData(list, data))] {
                m_workspace.setList(MainList::Anomalies, first);
            });
        }
    });
}

void ListRunner::pick() {
    m_pickLane.start(
        [this, data = m_workspace.series(), profile = m_profile, picking = m_picking](const JobContext& job) {
            ProfileLists lists = pickLists(data->series, profile->result, picking, job.stop());
            const auto drawable = [&](Result& list) {
                return std::make_shared<const ResultData>(std::make_shared<const Result>(std::move(list)), data,
                                                          profile->against);
            };
            job.deliver([this, motifs = drawable(lists.motifs), discords = drawable(lists.discords)] {
                m_discords = discords;
                m_pairs = motifs;
                show();
            });
        });
}

void ListRunner::rank(bool resumes) {
    if (!isOrdinaryProfile(m_profile->result)) {
        return;
    }
    Settings window;
    window.set(setting::window, m_profile->result.window);
    for (const auto& [id, list] : {std::pair(motifsId, &m_sets), std::pair(anomaliesId, &m_anomalies)}) {
        const Recipe recipe = recipeFor(m_document.study(), m_document.current(), id, window);
        if (id == motifsId && !wantsMotifSets(recipe.settings)) {
            list->clear();
        } else if (resumes || list->recipe() != recipe) {
            list->want(recipe, m_workspace.series(), m_profiles.choices().device);
        }
    }
}

void ListRunner::show() {
    if (!m_discords) {
        return;
    }
    for (const MainList which : {MainList::Motifs, MainList::Anomalies}) {
        const RankedList& list = which == MainList::Motifs ? m_sets : m_anomalies;
        const std::shared_ptr<const ResultData>& picked = which == MainList::Motifs ? m_pairs : m_discords;
        if (list.isSettled()) {
            m_workspace.setList(which, list.latest());
        } else if (const auto& shown = m_workspace.list(which);
                   !shown || shown->series == m_workspace.series() || !list.lane.isBusy()) {
            // The list from before the series grew is a better stand-in than a first look.

            m_workspace.setList(which,
                                list.lane.isBusy() ? firstLookAt(list.latest() ? *list.latest() : *picked) : picked);
        }
    }
}

} // namespace refrain::ui

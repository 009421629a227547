#include "ui/bridge/ListRunner.h"

#include "engine/algorithms/TopDiscords.h"
#include "engine/analyses/Analyses.h"
#include "engine/analyses/MainLists.h"
#include "ui/bridge/AnalysisJob.h"
#include "ui/bridge/ProfileRunner.h"
#include "ui/models/Formatting.h"

namespace refrain::ui {
namespace {

/// `list` in the place of the anomalies, until those have been ranked.
std::shared_ptr<const ResultData> firstLookAt(const ResultData& list) {
    Result relabelled = *list.result;
    for (Finding& finding : relabelled.findings) {
        finding.label[0] = 'A';
    }
    auto first = std::make_shared<ResultData>(list);
    first->result = std::make_shared<const Result>(std::move(relabelled));
    first->partial = true;
    return first;
}

} // namespace

ListRunner::ListRunner(StudyDocument& document, Workspace& workspace, const ProfileRunner& profiles)
    : m_document(document), m_workspace(workspace), m_profiles(profiles) {
    for (const JobLane* lane : {&m_searchLane, &m_pickLane, &m_rankLane}) {
        connect(lane, &JobLane::busyChanged, this, &ListRunner::busyChanged);
        connect(lane, &JobLane::ended, this, [this](const JobOutcome& outcome) {
            if (outcome.state == JobState::Failed) {
                emit failed(fromUtf8(outcome.error));
            }
            showAnomalies();
        });
    }
    connect(&m_rankLane, &JobLane::progressed, this, &ListRunner::progressed);
    connect(&workspace, &Workspace::profileChanged, this, &ListRunner::follow);
    connect(&document, &StudyDocument::changed, this, &ListRunner::follow);
}

void ListRunner::stop() {
    m_searchLane.requestStop();
    m_pickLane.requestStop();
    m_rankLane.requestStop();
}

void ListRunner::follow() {
    searchAhead();
    const std::shared_ptr<const ProfileData>& shown = m_workspace.profile();
    const std::shared_ptr<const ProfileData> profile = shown && shown->state != ProfileState::Running ? shown : nullptr;
    const FindingOptions& picking = m_workspace.annotations().picking;
    if (profile == m_profile && picking == m_picking) {
        if (profile && m_recipe && m_recipe != wantedAnomalies()) {
            rank();
            showAnomalies();
        }
        return;
    }
    if (!profile || !m_profile || &profile->result != &m_profile->result) {
        m_rankLane.abandon();
        m_recipe.reset();
        m_settled = nullptr;
    }
    m_profile = profile;
    m_picking = picking;
    m_discords = nullptr;
    if (!profile) {
        m_pickLane.abandon();
        return;
    }
    pick();
    rank();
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
                m_workspace.setList(MainList::Motifs, motifs);
                showAnomalies();
            });
        });
}

Recipe ListRunner::wantedAnomalies() const {
    Settings window;
    window.set(setting::window, m_profile->result.window);
    return recipeFor(m_document.study(), m_document.current(), anomaliesId, window);
}

void ListRunner::rank() {
    if (!isOrdinaryProfile(m_profile->result)) {
        return;
    }
    const Study& study = m_document.study();
    const Recipe recipe = wantedAnomalies();
    if (std::exchange(m_recipe, recipe) == recipe && m_rankLane.isBusy()) {
        return;
    }
    if (const auto kept = study.result(recipe.series, anomaliesId); kept && kept->recipe == recipe) {
        m_rankLane.abandon();
        m_settled = std::make_shared<const ResultData>(kept, m_workspace.series());
        return;
    }
    m_rankLane.start([this, recipe, study, data = m_workspace.series(), device = m_profiles.choices().device,
                      cache = m_document.profiles()](const JobContext& job) {
        Inputs inputs = inputsFor(study, recipe);
        inputs.onPartial = [&](const Result& list) {
            job.deliver([this, first = std::make_shared<const ResultData>(std::make_shared<const Result>(list), data,
                                                                          nullptr, true)] {
                m_settled = first;
                showAnomalies();
            });
        };
        const auto result =
            runInJob(job, recipe, inputs, device, cache, [this](const QString& text) { emit noticed(text); });
        job.deliver([this, settled = std::make_shared<const ResultData>(result, data)] {
            m_settled = settled;
            m_document.keep(settled->result);
            showAnomalies();
        });
    });
}

void ListRunner::showAnomalies() {
    if (!m_discords) {
        return;
    }
    if (m_settled && !m_settled->partial && m_settled->result->recipe == m_recipe) {
        m_workspace.setList(MainList::Anomalies, m_settled);
    } else if (m_rankLane.isBusy()) {
        m_workspace.setList(MainList::Anomalies, firstLookAt(m_settled ? *m_settled : *m_discords));
    } else {
        m_workspace.setList(MainList::Anomalies, m_discords);
    }
}

} // namespace refrain::ui

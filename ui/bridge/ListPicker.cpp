#include "ui/bridge/ListPicker.h"

#include "engine/analyses/Analyses.h"
#include "engine/analyses/PickedLists.h"
#include "engine/profile/search/TopDiscords.h"

namespace refrain::ui {
namespace {

/// `list` in the place of a better one that is on its way. Discords may stand in for anomalies.
std::shared_ptr<const ResultData> firstLookAt(const ResultData& list, bool asAnomalies = true) {
    Result relabelled = *list.result;
    for (Finding& finding : relabelled.findings) {
        std::ranges::replace(finding.label, 'D', asAnomalies ? 'A' : 'D');
    }
    auto first = std::make_shared<ResultData>(list);
    first->result = std::make_shared<const Result>(std::move(relabelled));
    first->partial = true;
    return first;
}

bool isRunning(const std::shared_ptr<const ProfileData>& profile) {
    return profile && profile->state == ProfileState::Running;
}

} // namespace

ListPicker::ListPicker(const StudyDocument& document, Workspace& workspace, const AnalysisRunner& analyses)
    : m_workspace(workspace), m_analyses(analyses) {
    speakFor({&m_searchLane, &m_pickLane});
    connect(&workspace, &Workspace::profileChanged, this, &ListPicker::follow);
    connect(&document, &StudyDocument::changed, this, &ListPicker::follow);
    connect(&analyses, &AnalysisRunner::stateChanged, this, &ListPicker::follow);
    connect(&analyses, &AnalysisRunner::stateChanged, this, &ListPicker::busyChanged);
}

void ListPicker::stop() {
    m_searchLane.requestStop();
    m_pickLane.requestStop();
}

void ListPicker::follow() {
    if (m_workspace.hasGrown()) {
        return;
    }
    searchAhead();
    const std::shared_ptr<const ProfileData>& shown = m_workspace.profile();
    const std::shared_ptr<const ProfileData> profile = !isRunning(shown) || shown->isDraft() ? shown : nullptr;
    const FindingOptions& picking = m_workspace.annotations().picking;
    // A run's later snapshots are not picked from, so that the lists hold still.
    if ((profile == m_profile || (isRunning(profile) && isRunning(m_profile))) && picking == m_picking) {
        show();
        return;
    }
    m_profile = profile;
    m_picking = picking;
    m_picked = {};
    profile ? pick() : m_pickLane.abandon();
}

void ListPicker::searchAhead() {
    const ProfileData* profile = m_workspace.profile().get();
    if (profile == nullptr || profile->state != ProfileState::Running || !isOrdinaryJob(profile->result)) {
        m_searched.reset();
        m_ahead.reset();
        m_searchLane.abandon();
        return;
    }
    const FindingOptions& picking = m_workspace.annotations().picking;
    if (std::exchange(m_searched, picking) == picking) {
        return;
    }
    m_ahead.reset();
    m_workspace.setList(FindingKind::Anomaly, nullptr);
    const bool onGpu = profile->result.plan.device.kind == kernels::DeviceKind::Gpu;
    m_searchLane.start([this, picking, data = m_workspace.series(), window = profile->result.window,
                        device = onGpu ? DeviceChoice::Gpu : DeviceChoice::Cpu](const JobContext& job) {
        if (const auto discords = searchTopDiscords({data->series.values(), std::nullopt, window}, picking,
                                                    {.device = device, .stop = job.stop()})) {
            const auto list = std::make_shared<const Result>(listsOf({window, {}, *discords}).discords);
            job.deliver([this, first = firstLookAt(ResultData(list, data))] {
                m_ahead = first;
                m_workspace.setList(FindingKind::Anomaly, first);
            });
        }
    });
}

void ListPicker::pick() {
    m_pickLane.start(
        [this, data = m_workspace.series(), profile = m_profile, picking = m_picking](const JobContext& job) {
            PickedLists lists = pickLists(data->series, profile->result, picking, job.stop());
            const auto drawable = [&](Result& list) {
                list.approximate = list.approximate || profile->isDraft();
                const auto made = std::make_shared<const ResultData>(std::make_shared<const Result>(std::move(list)),
                                                                     data, profile->against);
                return isRunning(profile) ? firstLookAt(*made, isOrdinaryJob(profile->result)) : made;
            };
            job.deliver([this, picked = std::array{drawable(lists.motifs), drawable(lists.discords)}] {
                m_picked = picked;
                show();
            });
        });
}

void ListPicker::show() {
    for (const FindingKind kind : {FindingKind::Repeat, FindingKind::Anomaly}) {
        const std::shared_ptr<const ResultData> picked = m_picked.at(static_cast<std::size_t>(kind));
        if (!picked) {
            return;
        }
        const std::shared_ptr<const ResultData> latest = m_analyses.resultOf(mainList(kind));
        const AnalysisRunner::State state = m_analyses.stateOf(mainList(kind));
        const std::shared_ptr<const ResultData>& shown = m_workspace.list(kind);
        if (isRunning(m_profile)) {
            m_workspace.setList(kind, kind == FindingKind::Anomaly && m_ahead ? m_ahead : picked);
        } else if (state != AnalysisRunner::State::Running) {
            m_workspace.setList(kind, state == AnalysisRunner::State::Done ? latest : picked);
        } else if (!shown || shown->series == m_workspace.series()) {
            // The list from before the series grew is a better stand-in than a first look.
            m_workspace.setList(kind, firstLookAt(latest ? *latest : *picked));
        }
    }
}

} // namespace refrain::ui

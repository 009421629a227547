#include "ui/bridge/AnalysisRunner.h"

#include "engine/analyses/Analyses.h"
#include "engine/core/Errors.h"
#include "ui/bridge/AnalysisJob.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/bridge/ProfileRunner.h"
#include "ui/models/Formatting.h"

namespace refrain::ui {
namespace {

/// An analysis that takes either rows or a second series needs one of them.
bool lacksInput(const Analysis& analysis, const Recipe& recipe) {
    for (const Parameter& parameter : analysis.parameters) {
        if (parameter.type == ParameterType::Series) {
            return !recipe.other() && std::ranges::none_of(parameter.excludes, [&](std::string_view name) {
                return recipe.settings.has(name);
            });
        }
    }
    return false;
}

} // namespace

bool hasTab(const Analysis& analysis) {
    return analysis.id != motifsId && analysis.id != anomaliesId;
}

AnalysisRunner::AnalysisRunner(StudyDocument& document, Workspace& workspace, const ProfileRunner& profiles)
    : m_document(document), m_workspace(workspace), m_profiles(profiles) {
    connect(&document, &StudyDocument::replaced, this, [this] {
        m_lane.abandon();
        m_tabs.clear();
    });
    connect(&document, &StudyDocument::changed, this, &AnalysisRunner::followStudy);
    connect(&workspace, &Workspace::tabChanged, this, &AnalysisRunner::show);
    // Queued, since the study may be changing as the tab does.
    connect(&workspace, &Workspace::tabChanged, this, &AnalysisRunner::schedule, Qt::QueuedConnection);
    connect(&profiles, &ProfileRunner::ended, this, &AnalysisRunner::schedule);
    connect(&profiles, &ProfileRunner::started, this, [this] {
        for (auto& [analysis, tab] : m_tabs) {
            tab.requested = true;
            tab.state = tab.state == State::Stopped || tab.state == State::Held ? State::Waiting : tab.state;
        }
        emit stateChanged();
    });
    connect(&m_lane, &JobLane::progressed, this, &AnalysisRunner::progressed);
    connect(&m_lane, &JobLane::ended, this, &AnalysisRunner::finish);
}

AnalysisRunner::State AnalysisRunner::stateOf(const Analysis& analysis) const {
    const auto tab = m_tabs.find(&analysis);
    return tab != m_tabs.end() ? tab->second.state : State::Waiting;
}

QString AnalysisRunner::errorOf(const Analysis& analysis) const {
    const auto tab = m_tabs.find(&analysis);
    return tab != m_tabs.end() ? tab->second.error : QString();
}

void AnalysisRunner::request(const Analysis& analysis, bool afresh) {
    if (const auto found = m_tabs.find(&analysis); found != m_tabs.end()) {
        Tab& tab = found->second;
        tab.requested = true;
        if (tab.state == State::Stopped || tab.state == State::Held || (afresh && tab.state != State::Running)) {
            tab.state = State::Waiting;
            tab.afresh = afresh;
        }
        schedule();
    }
}

void AnalysisRunner::stop() {
    for (auto& [analysis, tab] : m_tabs) {
        tab.state = tab.state == State::Waiting ? State::Stopped : tab.state;
    }
    m_lane.requestStop();
    emit stateChanged();
}

void AnalysisRunner::followStudy() {
    const Study& study = m_document.study();
    std::erase_if(m_tabs, [&](const auto& entry) { return study.opened(entry.first->id) == nullptr; });
    for (const OpenAnalysis& open : study.analyses) {
        if (const Analysis& analysis = analysisNamed(open.id); hasTab(analysis) && m_workspace.series()) {
            followTab(analysis, m_tabs[&analysis]);
        }
    }
    if (m_lane.isBusy() && (!m_tabs.contains(m_running) || m_tabs.at(m_running).state != State::Running)) {
        m_lane.abandon();
    }
    schedule();
}

void AnalysisRunner::followTab(const Analysis& analysis, Tab& tab) {
    Tab wanted;
    wanted.series = m_workspace.series();
    try {
        wanted.recipe = recipeFor(m_document.study(), m_document.current(), analysis.id);
    } catch (const InputError& error) {
        tab = std::move(wanted);
        tab.state = State::Failed;
        tab.error = fromUtf8(error.what());
        return;
    }
    wanted.other = m_document.seriesData(wanted.recipe.other());
    for (const SeriesDef& other : wanted.recipe.others()) {
        wanted.others.push_back(m_document.seriesData(other));
    }
    if (analysis.readsNotes) {
        wanted.notes = m_workspace.annotations().notes;
        wanted.events = m_workspace.annotations().events;
    }
    if (std::tie(wanted.series, wanted.other, wanted.others, wanted.recipe, wanted.notes, wanted.events) ==
        std::tie(tab.series, tab.other, tab.others, tab.recipe, tab.notes, tab.events)) {
        return;
    }
    if (lacksInput(analysis, wanted.recipe) && !isKept(analysis, wanted)) {
        wanted.state = State::LacksInput;
    } else if (wanted.series == tab.series || m_workspace.hasGrown()) {
        // The last result stays on show meanwhile, so that dragging a slider does not flicker.
        wanted.data = tab.data;
        wanted.requested = tab.requested;
    }
    tab = std::move(wanted);
}

bool AnalysisRunner::isKept(const Analysis& analysis, const Tab& tab) const {
    const std::shared_ptr<const Result> kept = m_document.study().result(tab.recipe.series, analysis.id);
    return kept && kept->recipe == tab.recipe && !tab.afresh;
}

bool AnalysisRunner::mayStart(const Analysis& analysis, Tab& tab) const {
    if (tab.state != State::Waiting || isKept(analysis, tab) || analysis.readsNotes) {
        return tab.state == State::Waiting;
    }
    if (!tab.requested && tab.series->series.size() > mostRowsRunUnasked) {
        tab.state = State::Held;
        return false;
    }
    // The profile that is being computed may be the very one that it needs.
    return !m_profiles.isSeeking() || !tab.recipe.settings.has(setting::window);
}

void AnalysisRunner::schedule() {
    const Analysis* next = nullptr;
    for (auto& [analysis, tab] : m_tabs) {
        if (mayStart(*analysis, tab) && (analysis == m_workspace.tab() || (next == nullptr && !m_lane.isBusy()))) {
            next = analysis;
        }
    }
    if (next != nullptr) {
        start(*next);
    }
    show();
}

void AnalysisRunner::start(const Analysis& analysis) {
    if (const auto overtaken = m_tabs.find(running());
        overtaken != m_tabs.end() && overtaken->second.state == State::Running) {
        overtaken->second.state = State::Waiting;
    }
    Tab& tab = m_tabs.at(&analysis);
    tab.state = State::Running;
    m_running = &analysis;
    const auto accept = [this, &analysis](const std::shared_ptr<const ResultData>& data, bool isNew) {
        Tab& own = m_tabs.at(&analysis);
        own.data = data;
        if (!data->partial) {
            own.state = State::Done;
            own.afresh = false;
        }
        if (isNew && !data->partial && !analysis.readsNotes) {
            m_document.keep(data->result);
        }
        show();
    };
    m_lane.start([this, accept, tab, reuses = isKept(analysis, tab), study = m_document.study(),
                  device = m_profiles.choices().device, cache = m_document.profiles()](const JobContext& job) {
        const auto deliver = [&](const std::shared_ptr<const Result>& result, bool partial) {
            ResultData made(result, tab.series, tab.other, partial);
            made.others = tab.others;
            job.deliver(
                [accept, reuses, data = makeSharedOffThread<ResultData>(std::move(made))] { accept(data, !reuses); });
        };
        Inputs inputs = inputsFor(study, tab.recipe);
        if (reuses) {
            deliver(inputs.earlier, false);
            return;
        }
        inputs.earlier = tab.afresh ? nullptr : inputs.earlier;
        inputs.onPartial = [&](const Result& soFar) { deliver(std::make_shared<const Result>(soFar), true); };
        deliver(runInJob(job, tab.recipe, std::move(inputs), device, cache,
                         [this](const QString& text) { emit noticed(text); }),
                false);
    });
}

void AnalysisRunner::finish(const JobOutcome& outcome) {
    if (Tab& tab = m_tabs.at(m_running); tab.state == State::Running) {
        tab.state = outcome.state == JobState::Failed ? State::Failed : State::Stopped;
        tab.error = fromUtf8(outcome.error);
        // What an earlier recipe gave must not pass for this one's result.
        tab.data = tab.state == State::Stopped && tab.data && tab.data->partial ? tab.data : nullptr;
    }
    schedule();
}

void AnalysisRunner::show() {
    const auto tab = m_tabs.find(m_workspace.tab());
    m_workspace.setResult(tab != m_tabs.end() && tab->second.series == m_workspace.series() ? tab->second.data
                                                                                            : nullptr);
    emit stateChanged();
}

} // namespace refrain::ui

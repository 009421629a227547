#include "ui/bridge/AnalysisRunner.h"

#include "engine/analyses/Analyses.h"
#include "engine/core/Errors.h"
#include "engine/profile/Checkpoints.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/bridge/ProfileRunner.h"
#include "ui/text/Formatting.h"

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

/// What a main list usually takes on one core, for each row.
double secondsPerRow(FindingKind list) {
    return list == FindingKind::Repeat ? 5e-6 : 28e-6;
}

double secondsOn(const QElapsedTimer& clock) {
    return static_cast<double>(clock.elapsed()) / 1000;
}

bool isPicked(const Analysis& analysis, const Recipe& recipe) {
    return analysis.isPickedWith != nullptr && analysis.isPickedWith(recipe.settings);
}

/// An earlier Refrain saved no scores, and a project leaves out those of very many columns.
bool lacksScores(const Analysis& analysis, const Result& result) {
    return analysis.mainList == FindingKind::Anomaly &&
           (!result.scores || (result.channels.size() > 1 && result.scores->columns.empty()));
}

} // namespace

bool hasTab(const Analysis& analysis) {
    return !analysis.mainList && analysis.parts.empty();
}

AnalysisRunner::AnalysisRunner(StudyDocument& document, Workspace& workspace, const ProfileRunner& profiles)
    : m_document(document), m_workspace(workspace), m_profiles(profiles) {
    connect(&document, &StudyDocument::replaced, this, [this] {
        m_runs.clear();
        m_hasRun = false;
        abandonWhatIsNotWanted();
    });
    connect(&document, &StudyDocument::changed, this, &AnalysisRunner::followStudy);
    connect(&workspace, &Workspace::tabChanged, this, &AnalysisRunner::show);
    // Queued, since the study may be changing as the tab does.
    connect(&workspace, &Workspace::tabChanged, this, &AnalysisRunner::schedule, Qt::QueuedConnection);
    connect(&profiles, &ProfileRunner::ended, this, &AnalysisRunner::schedule);
    connect(&profiles, &ProfileRunner::started, this, [this] {
        m_hasRun = true;
        for (auto& [analysis, run] : m_runs) {
            run.requested = true;
            run.state = run.state == State::Stopped || run.state == State::Held ? State::Waiting : run.state;
        }
        emit stateChanged();
    });
    connect(&workspace, &Workspace::profileChanged, this, &AnalysisRunner::followProfile);
    for (const Analysis& analysis : allAnalyses()) {
        const JobLane* lane = &m_lanes[&analysis];
        connect(lane, &JobLane::progressed, this, [this, &analysis](const Progress& progress) {
            if (const auto run = m_runs.find(&analysis); run != m_runs.end()) {
                run->second.progress = progress;
            }
        });
        connect(lane, &JobLane::ended, this,
                [this, &analysis](const JobOutcome& outcome) { finish(analysis, outcome); });
    }
}

AnalysisRunner::State AnalysisRunner::stateOf(const Analysis& analysis) const {
    const auto run = m_runs.find(&analysis);
    return run != m_runs.end() ? run->second.state : State::Waiting;
}

QString AnalysisRunner::errorOf(const Analysis& analysis) const {
    const auto run = m_runs.find(&analysis);
    return run != m_runs.end() ? run->second.error : QString();
}

void AnalysisRunner::request(const Analysis& analysis, bool afresh) {
    if (const auto found = m_runs.find(&analysis); found != m_runs.end()) {
        Run& run = found->second;
        run.requested = true;
        if (run.state == State::Stopped || run.state == State::Held || (afresh && run.state != State::Running)) {
            run.state = State::Waiting;
            run.afresh = afresh;
        }
        schedule();
    }
}

void AnalysisRunner::stop() {
    for (auto& [analysis, run] : m_runs) {
        m_lanes.at(analysis).requestStop();
        if (run.state == State::Waiting) {
            run.state = State::Stopped;
            emit stateChanged();
        }
    }
}

std::shared_ptr<const ResultData> AnalysisRunner::resultOf(const Analysis& analysis) const {
    const auto run = m_runs.find(&analysis);
    return run != m_runs.end() && run->second.series == m_workspace.series() ? run->second.data : nullptr;
}

const Analysis* AnalysisRunner::runningTab() const {
    const auto busy =
        std::ranges::find_if(m_lanes, [](const auto& each) { return hasTab(*each.first) && each.second.isBusy(); });
    return busy != m_lanes.end() ? busy->first : nullptr;
}

Progress AnalysisRunner::progressOf(const Analysis& analysis) const {
    constexpr double minTellingFraction = 0.02;
    const auto run = m_runs.find(&analysis);
    Progress progress = run != m_runs.end() ? run->second.progress : Progress();
    if (!progress.secondsRemaining && progress.fraction >= minTellingFraction) {
        progress.secondsRemaining = secondsOn(run->second.clock) * (1 - progress.fraction) / progress.fraction;
    }
    return progress;
}

double AnalysisRunner::secondsToRank() const {
    constexpr double trustInUsual = 0.1; // The usual pace counts as much as this share of the run's own.
    const bool isProfileComing = m_profiles.isComputing() && m_profiles.choices().precision == Precision::Double &&
                                 (!m_workspace.profile() || isOrdinaryJob(m_workspace.profile()->result));
    const double cores = Task().threadCount();
    double running = 0; // They share the cores, so the slower one's pace tells when both are done.
    double waiting = 0;
    for (const auto& [analysis, run] : m_runs) {
        if (!analysis->mainList) {
            continue;
        }
        const double usual =
            secondsPerRow(*analysis->mainList) * static_cast<double>(run.series->series.size()) / cores;
        if (const double done = run.progress.fraction; run.state == State::Running) {
            running =
                std::max(running, (1 - done) * (secondsOn(run.clock) + trustInUsual * usual) / (done + trustInUsual));
        } else if (run.state == State::Waiting && isProfileComing && !isPicked(*analysis, run.recipe) &&
                   !isKept(*analysis, run)) {
            waiting += usual;
        }
    }
    return running + waiting;
}

bool AnalysisRunner::isRanking() const {
    return std::ranges::any_of(m_lanes, [](const auto& each) { return each.first->mainList && each.second.isBusy(); });
}

void AnalysisRunner::followStudy() {
    const Study& study = m_document.study();
    std::erase_if(m_runs, [&](const auto& entry) { return study.opened(entry.first->id) == nullptr; });
    for (const OpenAnalysis& open : study.analyses) {
        // The main lists of a series that has grown stay until its profile has caught up.
        if (const Analysis& analysis = analysisNamed(open.id);
            m_workspace.series() && (hasTab(analysis) || (analysis.mainList && !m_workspace.hasGrown()))) {
            follow(analysis, m_runs[&analysis]);
        }
    }
    abandonWhatIsNotWanted();
    schedule();
}

/// While the series on show is being exchanged the study is ahead of it, and its own change follows.
void AnalysisRunner::followProfile() {
    if (!m_document.isEmpty() && m_workspace.series() == m_document.seriesData(m_document.current())) {
        followStudy();
    }
}

void AnalysisRunner::abandonWhatIsNotWanted() {
    for (auto& [analysis, lane] : m_lanes) {
        if (stateOf(*analysis) != State::Running) {
            lane.abandon();
        }
    }
}

void AnalysisRunner::follow(const Analysis& analysis, Run& run) {
    Run wanted;
    wanted.series = m_workspace.series();
    try {
        wanted.recipe = recipeFor(m_document.study(), m_document.current(), analysis.id);
    } catch (const InputError& error) {
        run = std::move(wanted);
        run.state = State::Failed;
        run.error = fromUtf8(error.what());
        return;
    }
    wanted.other = m_document.seriesData(wanted.recipe.other());
    for (const SeriesDef& other : wanted.recipe.others()) {
        wanted.others.push_back(m_document.seriesData(other));
    }
    if (analysis.readsNotes()) {
        wanted.notes = m_workspace.annotations().notes;
        wanted.events = m_workspace.annotations().events;
    }
    if (const ProfileData* shown = m_workspace.profile().get();
        analysis.mainList && shown != nullptr && isOrdinaryProfile(shown->result) &&
        shown->result.window == wanted.recipe.settings.get<std::int64_t>(setting::window)) {
        wanted.profile = shown->sharedResult();
    }
    if (std::tie(wanted.series, wanted.other, wanted.others, wanted.profile, wanted.recipe, wanted.notes,
                 wanted.events) ==
        std::tie(run.series, run.other, run.others, run.profile, run.recipe, run.notes, run.events)) {
        return;
    }
    if (hasTab(analysis) && lacksInput(analysis, wanted.recipe) && !isKept(analysis, wanted)) {
        wanted.state = State::LacksInput;
    } else if (wanted.profile == run.profile && (wanted.series == run.series || m_workspace.hasGrown())) {
        // The last result stays on show meanwhile, so that dragging a slider does not flicker.
        wanted.data = run.data;
        wanted.requested = run.requested;
    }
    run = std::move(wanted);
}

bool AnalysisRunner::isKept(const Analysis& analysis, const Run& run) const {
    const std::shared_ptr<const Result> kept = m_document.study().result(run.recipe.series, analysis.id);
    return kept && kept->recipe == run.recipe && !run.afresh && !(m_hasRun && lacksScores(analysis, *kept));
}

bool AnalysisRunner::mayStart(const Analysis& analysis, Run& run) const {
    if (analysis.mainList) {
        return run.state == State::Waiting && run.profile && !isPicked(analysis, run.recipe);
    }
    if (run.state != State::Waiting || isKept(analysis, run) || analysis.readsNotes()) {
        return run.state == State::Waiting;
    }
    if (!run.requested && run.series->series.size() > maxRowsRunUnasked) {
        run.state = State::Held;
        return false;
    }
    // The profile that is being computed may be the very one that it needs.
    return !m_profiles.isSeeking() || !run.recipe.settings.has(setting::window);
}

void AnalysisRunner::schedule() {
    const Analysis* next = nullptr;
    for (auto& [analysis, run] : m_runs) {
        if (!mayStart(*analysis, run)) {
            continue;
        }
        if (analysis->mainList) {
            start(*analysis);
        } else if (analysis == m_workspace.tab() || (next == nullptr && runningTab() == nullptr)) {
            next = analysis;
        }
    }
    if (next != nullptr) {
        start(*next);
    }
    show();
}

void AnalysisRunner::start(const Analysis& analysis) {
    if (const Analysis* overtaken = hasTab(analysis) ? runningTab() : nullptr) {
        m_lanes.at(overtaken).abandon();
        State& state = m_runs.at(overtaken).state;
        state = state == State::Running ? State::Waiting : state;
    }
    Run& run = m_runs.at(&analysis);
    run.state = State::Running;
    run.progress = {};
    run.clock.start();
    const auto accept = [this, &analysis](const std::shared_ptr<const ResultData>& data, bool isNew) {
        Run& own = m_runs.at(&analysis);
        own.data = data;
        if (!data->partial) {
            own.state = State::Done;
            own.afresh = false;
        }
        if (isNew && !data->partial && !analysis.readsNotes()) {
            m_document.keep(data->result);
        }
        show();
    };
    m_lanes.at(&analysis).start([this, accept, run, reuses = isKept(analysis, run), study = m_document.study(),
                                 device = m_profiles.choices().device,
                                 cache = m_document.profiles()](const JobContext& job) {
        const auto deliver = [&](const std::shared_ptr<const Result>& result, bool partial) {
            ResultData made(result, run.series, run.other, partial);
            made.others = run.others;
            job.deliver(
                [accept, reuses, data = makeSharedOffThread<ResultData>(std::move(made))] { accept(data, !reuses); });
        };
        Inputs inputs = inputsFor(study, run.recipe);
        if (reuses) {
            deliver(inputs.earlier, false);
            return;
        }
        inputs.earlier = run.afresh ? nullptr : inputs.earlier;
        inputs.onPartial = [&](const Result& soFar) { deliver(std::make_shared<const Result>(soFar), true); };
        const auto notice = [&](const std::string& text) {
            job.deliver([this, shown = fromUtf8(text)] { emit noticed(shown); });
        };
        const Task task{.device = device,
                        .onProgress = job.progressCallback(),
                        .stop = job.stop(),
                        .onNotice = notice,
                        .job = {.checkpoints = std::make_shared<Checkpoints>()},
                        .profiles = cache};
        const auto result = makeSharedOffThread<Result>(runAnalysis(run.recipe, std::move(inputs), task));
        task.job.checkpoints->discard();
        deliver(result, false);
    });
}

void AnalysisRunner::finish(const Analysis& analysis, const JobOutcome& outcome) {
    if (stateOf(analysis) == State::Running) {
        Run& run = m_runs.at(&analysis);
        run.state = outcome.state == JobState::Failed ? State::Failed : State::Stopped;
        run.error = fromUtf8(outcome.error);
        // What an earlier recipe gave must not pass for this one's result.
        run.data = run.state == State::Stopped && run.data && run.data->partial ? run.data : nullptr;
        if (analysis.mainList && run.state == State::Failed) {
            emit failed(run.error);
        }
    }
    schedule();
}

void AnalysisRunner::show() {
    m_workspace.setResult(m_workspace.tab() != nullptr ? resultOf(*m_workspace.tab()) : nullptr);
    emit stateChanged();
}

} // namespace refrain::ui

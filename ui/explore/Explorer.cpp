#include "ui/explore/Explorer.h"

#include "engine/algorithms/Occurrences.h"
#include "ui/context/AppContext.h"
#include "ui/explore/QuestionControls.h"

namespace refrain::ui {

Explorer::Explorer(AppContext& context, QuestionControls& controls)
    : QObject(&controls), m_context(context), m_controls(controls) {
    Workspace& workspace = context.workspace;
    for (const auto& entry : questionNames) {
        QAction* action = context.actions[commandFor(entry.second)];
        action->setEnabled(false);
        connect(action, &QAction::triggered, this, [this, kind = entry.second] { open(kind); });
        connect(&workspace, &Workspace::seriesChanged, action,
                [action, &workspace] { action->setEnabled(workspace.series() != nullptr); });
    }
    const auto follow = [this] { ask(); };
    connect(&workspace, &Workspace::seriesChanged, this, [this] { m_hasNewModel = false; });
    connect(&controls, &QuestionControls::changed, this, follow);
    connect(&workspace, &Workspace::annotationsChanged, this, follow);
    connect(&context.reference, &Workspace::seriesChanged, this, [this, &workspace] {
        if (workspace.exploring() == QuestionKind::Compare) {
            ask(true);
        }
    });
    connect(&context.runner, &ProfileRunner::topChanged, this, follow);
    connect(&workspace, &Workspace::findingsChanged, this, [this, &workspace] {
        if (workspace.findings()) {
            ask();
        }
    });
    connect(&workspace, &Workspace::markedChanged, this, [this, &workspace] {
        if (workspace.exploring() == QuestionKind::Similar && workspace.marked() && !workspace.isMarking()) {
            lookFor(workspace.marked());
        }
    });
    connect(&context.patternLoader, &SeriesLoader::opened, this, [this, &workspace] {
        if (workspace.series()) {
            open(QuestionKind::Similar);
            lookFor(std::nullopt);
        }
    });
    connect(&workspace, &Workspace::exploringChanged, this, [this] {
        m_context.questions.abandon();
        m_asked.reset();
        setObstacle({});
    });
    connect(&context.questions, &JobLane::ended, this, [this](const JobOutcome& outcome) {
        const std::optional<QuestionKind> kind = m_context.workspace.exploring();
        if (outcome.state == JobState::Finished &&
            (kind == QuestionKind::Forecast || kind == QuestionKind::Anomalies)) {
            m_hasNewModel = kind == QuestionKind::Forecast;
        }
        if (outcome.state == JobState::Failed) {
            m_context.workspace.hideAnswer();
            setObstacle(fromUtf8(outcome.error));
        } else if (outcome.state != JobState::Finished &&
                   (!m_context.workspace.answer() || m_context.workspace.answer()->partial ||
                    m_context.workspace.answer()->answer->question != m_asked)) {
            setObstacle(tr("Stopped."));
        }
    });
}

void Explorer::open(QuestionKind kind) {
    Workspace& workspace = m_context.workspace;
    const std::optional<RowRange> rows = workspace.chosenRows();
    std::optional<double> similarity;
    if (const auto selected = workspace.selection(); selected && selected->kind == FindingKind::Motif &&
                                                     !workspace.marked() &&
                                                     workspace.findings()->spec.metric == Metric::Normalised) {
        const Findings& findings = *workspace.findings();
        similarity = kernels::correlationAt(occurrenceRadius(findings.motifs[selected->rank].distance, findings.window),
                                            static_cast<double>(findings.window));
    }
    workspace.explore(kind);
    const std::shared_ptr<const AnswerData> kept = workspace.keptAnswer(kind);
    m_controls.setQuestion(kept ? kept->answer->question : Question{.kind = kind, .leastCorrelation = usualSimilarity});
    if (kind == QuestionKind::Similar && rows) {
        lookFor(rows, similarity);
        return;
    }
    if (kind == QuestionKind::Regimes || kind == QuestionKind::Windows) {
        workspace.view().jumpTo(workspace.view().whole());
    }
    ask(kind == QuestionKind::Anomalies && m_hasNewModel);
}

void Explorer::lookFor(std::optional<RowRange> rows, std::optional<double> similarity) {
    Question question = m_controls.question();
    question.range = rows;
    question.leastCorrelation = similarity ? similarity : question.leastCorrelation;
    m_controls.setQuestion(question);
    m_context.workspace.setMarked(std::nullopt);
    ask(!rows);
}

/// Adds what the rest of the window decides, and only what the kind uses, so that no other change asks again.
Question Explorer::completed(Question question) const {
    using enum QuestionKind;
    const Workspace& workspace = m_context.workspace;
    const auto isOneOf = [&](std::initializer_list<QuestionKind> kinds) {
        return std::ranges::count(kinds, question.kind) > 0;
    };
    question.window = isOneOf({Windows, Similar, Missing, Notes}) ? 0 : m_context.runner.choices().window;
    question.picking = {};
    if (!isOneOf({Regimes, Missing, Notes})) {
        question.picking.mask = workspace.annotations().picking.mask;
    }
    if (isOneOf({Discords, Anomalies, Forecast, Compare, Channels})) {
        question.picking.top = m_context.runner.top();
    }
    if (isOneOf({Compare, Forecast})) {
        question.range =
            question.kind == Compare && m_context.reference.series() ? std::nullopt : workspace.annotations().normal;
    }
    return question;
}

void Explorer::ask(bool again) {
    Workspace& workspace = m_context.workspace;
    if (!workspace.exploring()) {
        return;
    }
    const Question question = completed(m_controls.question());
    const QuestionKind kind = question.kind;
    again = again || kind == QuestionKind::Notes;
    if (!again && question == m_asked) {
        return;
    }
    m_asked = question;
    m_context.questions.abandon();
    setObstacle({});

    const bool takesOther = !question.range && (kind == QuestionKind::Compare || kind == QuestionKind::Similar);
    const std::shared_ptr<const SeriesData> other =
        !takesOther ? nullptr : (kind == QuestionKind::Compare ? m_context.reference : m_context.pattern).series();
    // A model is replaced only on request, or for another normal range.
    if (const auto kept = workspace.keptAnswer(kind);
        kept && !again &&
        (kind == QuestionKind::Forecast ? kept->answer->question.range == question.range
                                        : kept->answer->question == question && (!other || kept->other == other))) {
        workspace.setAnswer(kept);
    } else if (takesOther && !other) {
        workspace.hideAnswer();
        setObstacle(kind == QuestionKind::Similar
                        ? tr("Drag over a stretch of the series, or load a pattern.")
                        : tr("Shift+drag over a normal stretch of the series, or choose a file."));
    } else {
        m_context.questions.ask(question, other, m_context.runner.choices().device);
    }
}

void Explorer::setObstacle(const QString& obstacle) {
    m_obstacle = obstacle;
    emit obstacleChanged();
}

} // namespace refrain::ui

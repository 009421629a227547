#include "ui/panels/StatusPanel.h"

#include "engine/analyses/Analyses.h"
#include "ui/context/AppContext.h"
#include "ui/panels/Boxes.h"
#include "ui/panels/Widgets.h"
#include "ui/text/Formatting.h"
#include "ui/text/ProfileText.h"

#include <QProgressBar>
#include <QPushButton>

#include <cmath>

namespace refrain::ui {
namespace {

constexpr int barSteps = 1000;

QString progressText(const QString& doing, const Progress& progress) {
    QString text = doing + QStringLiteral(" · ") + percentText(progress.fraction);
    if (progress.secondsRemaining) {
        const double seconds = std::max(1.0, std::ceil(*progress.secondsRemaining));
        text += StatusPanel::tr(" · %1 left").arg(roughDurationText(seconds));
    }
    return text;
}

} // namespace

StatusPanel::StatusPanel(AppContext& context)
    : m_context(context), m_activity(fillingLabel("activity")), m_bar(new QProgressBar),
      m_source(new ElidedLabel("source", "muted")), m_device(new ElidedLabel("deviceInUse", "muted")) {
    setSizeGripEnabled(false);
    m_activity->setMinimumWidth(15 * fontMetrics().height());
    m_bar->setRange(0, barSteps);
    m_bar->setTextVisible(false);
    m_bar->setFixedWidth(140);

    addPermanentWidget(widgetOf(hBox({m_bar, {m_activity, 1}, makeHint(), m_source, m_device}, {{10, 2, 10, 2}, 14})),
                       1);

    connect(&context.loader, &SeriesLoader::started, this, [this](const QString& name) {
        m_loadingName = name;
        m_loading = {};
        m_lastExport.clear();
    });
    const auto showLoading = [this](const Progress& progress) {
        m_loading = progress;
        showActivity();
    };
    connect(&context.loader, &SeriesLoader::progressed, this, showLoading);
    connect(&context.projects, &ProjectStore::progressed, this, showLoading);
    connect(&context.runner, &ProfileRunner::progressed, this,
            [this](const Progress& progress) { m_secondsToCompute = progress.secondsRemaining; });
    m_ticks.setInterval(100);
    connect(&m_ticks, &QTimer::timeout, this, &StatusPanel::showActivity);
    connect(&context.loader, &SeriesLoader::busyChanged, this, &StatusPanel::showActivity);
    connect(&context.projects, &ProjectStore::busyChanged, this, [=] { showLoading({}); });
    connect(&context.lists, &ListPicker::busyChanged, this, &StatusPanel::showActivity);
    connect(&context.runner, &ProfileRunner::started, this, [this] {
        m_secondsToCompute.reset();
        m_run = {};
        m_lastExport.clear();
    });
    connect(&context.runner, &ProfileRunner::planned, this, [this](const ProfilePlan& plan) {
        m_plan = plan;
        showDevice();
    });
    connect(&context.exporter, &Exporter::written, this, [this](const QString& path) {
        m_lastExport = (path.endsWith(fromUtf8(projectExtension)) ? tr("Saved %1") : tr("Exported %1")).arg(path);
        showActivity();
    });
    connect(&context.exporter, &Exporter::busyChanged, this, [this] {
        m_lastExport.clear();
        showActivity();
    });
    connect(&context.runner, &ProfileRunner::busyChanged, this, &StatusPanel::showActivity);
    connect(&context.runner, &ProfileRunner::devicesFound, this, &StatusPanel::showDevice);
    connect(&context.workspace, &Workspace::seriesChanged, this, &StatusPanel::showSource);
    connect(&context.runner, &ProfileRunner::choicesChanged, this, &StatusPanel::showActivity);
    connect(&context.workspace, &Workspace::referenceChanged, this, &StatusPanel::showActivity);
    connect(&context.tuner, &TuningRunner::changed, this, &StatusPanel::showActivity);
    connect(&context.folder, &FolderRunner::changed, this, &StatusPanel::showActivity);
    connect(&context.folder, &FolderRunner::busyChanged, this, &StatusPanel::showActivity);
    showSource();
    showDevice();
}

QWidget* StatusPanel::makeHint() {
    QPushButton* tune = linkButton(tr("Tune"), "followHint");
    QPushButton* silence = linkButton(tr("Don't suggest"), "silenceHint");
    m_hint = widgetOf(hBox({mutedLabel(tr("Tuning may make this faster. ")), tune, silence}, {QMargins(), 0}));
    m_hint->setObjectName("tuningHint");
    m_hint->hide();
    const auto hinting = [this](bool on) {
        return [this, on] {
            m_isHinting = on;
            showExtras();
        };
    };
    connect(&m_context.runner, &ProfileRunner::tuningSuggested, this, hinting(true));
    connect(&m_context.tuner, &TuningRunner::started, this, hinting(false));
    connect(tune, &QPushButton::clicked, m_context.actions[Command::Tune], &QAction::trigger);
    connect(silence, &QPushButton::clicked, this, hinting(false));
    connect(silence, &QPushButton::clicked, &m_context.tuner, &TuningRunner::silenceHint);
    return m_hint;
}

/// In a narrow window the device matters more.
void StatusPanel::showExtras() {
    const int room = width() / fontMetrics().height();
    m_hint->setVisible(m_isHinting && room >= 66);
    m_source->setVisible(room >= (m_isHinting ? 90 : 72));
}

void StatusPanel::resizeEvent(QResizeEvent* event) {
    showExtras();
    QStatusBar::resizeEvent(event);
}

std::optional<std::pair<QString, Progress>> StatusPanel::workUnderWay() const {
    if (m_context.loader.isBusy()) {
        return {{tr("Reading %1").arg(m_loadingName), m_loading}};
    }
    if (m_context.runner.isComputing()) {
        const ProfileData* shown = m_context.workspace.profile().get();
        const bool refinesDraft =
            shown != nullptr && shown->state == ProfileState::Running && shown->isDraft() && !shown->isApproximate();
        return {{refinesDraft ? tr("Making the draft exact") : tr("Computing"), m_run}};
    }
    if (m_context.projects.isOpening()) {
        return {{tr("Opening the project"), m_loading}};
    }
    if (const Analysis* running = m_context.analyses.runningTab()) {
        return {{fromUtf8(running->title), m_context.analyses.progressOf(*running)}};
    }
    if (const FolderRunner& folder = m_context.folder; folder.isBusy()) {
        return {{tr("Analysing the folder"),
                 Progress{static_cast<double>(folder.ranked().size()) /
                              static_cast<double>(std::max<qsizetype>(folder.files().size(), 1)),
                          std::nullopt}}};
    }
    if (m_context.analyses.isRanking()) {
        return {{rankingText(), m_run}};
    }
    return std::nullopt;
}

QString StatusPanel::rankingText() const {
    const auto runs = [this](FindingKind list) {
        return m_context.analyses.stateOf(mainList(list)) == AnalysisRunner::State::Running;
    };
    if (!runs(FindingKind::Repeat)) {
        return tr("Checking the anomalies with every detector");
    }
    return runs(FindingKind::Anomaly) ? tr("Ranking motifs and anomalies") : tr("Ranking motifs");
}

/// What is left of the bar stands for the time that is left, so a new estimate changes its pace and never its place.
void StatusPanel::advanceRun() {
    const bool isComputing = m_context.runner.isComputing();
    const double passed = m_sinceAdvance.isValid() ? static_cast<double>(m_sinceAdvance.nsecsElapsed()) / 1e9 : 0;
    if (!isComputing && !m_context.analyses.isRanking()) {
        m_sinceAdvance.invalidate();
        m_run = {};
        return;
    }
    m_sinceAdvance.start();
    if (isComputing && !m_secondsToCompute) {
        return;
    }
    const double left = (isComputing ? *m_secondsToCompute : 0) + m_context.analyses.secondsToRank();
    m_run = {std::lerp(m_run.fraction, 1.0, passed > 0 ? passed / (passed + left) : 0), left};
}

QString StatusPanel::activityText() const {
    if (m_context.runner.isBusy() || m_context.lists.isBusy()) {
        return tr("Ranking motifs and anomalies…");
    }
    if (m_context.exporter.isBusy()) {
        return tr("Exporting…");
    }
    if (const auto& status = m_context.tuner.status()) {
        return progressText(tr("Tuning"), status->progress);
    }
    return m_lastExport.isEmpty() ? resultText() : m_lastExport;
}

QString StatusPanel::resultText() const {
    const ProfileData* profile = m_context.workspace.profile().get();
    if (profile == nullptr) {
        return tr("Ready");
    }
    const RunChoices& choices = m_context.runner.choices();
    if (choices.spec != profile->result.spec || choices.precision != profile->result.plan.variant.precision() ||
        m_context.workspace.reference() != profile->against) {
        return tr("The options have changed. Press Run.");
    }
    if (profile->state == ProfileState::Complete) {
        return tr("%1 profile in %2")
            .arg(profile->isApproximate() ? precisionLabel(*profile) : tr("Exact"),
                 roughDurationText(std::max(profile->result.seconds, 1e-3)));
    }
    return profile->fractionDone < 1 ? tr("Stopped at %1: partial result").arg(percentText(profile->fractionDone))
                                     : tr("Stopped: partial result");
}

void StatusPanel::showActivity() {
    advanceRun();
    const std::optional<std::pair<QString, Progress>> work = workUnderWay();
    work ? m_ticks.start() : m_ticks.stop();
    m_activity->setText(work ? progressText(work->first, work->second) : activityText());
    m_bar->setVisible(work.has_value());
    m_bar->setValue(work ? qRound(work->second.fraction * barSteps) : 0);
}

void StatusPanel::showSource() {
    QStringList facts;
    if (const SeriesData* shown = m_context.workspace.series().get()) {
        facts << countText(shown->series.size(), tr("row"), tr("rows"));
        if (shown->secondsPerRow > 0) {
            facts << tr("every %1").arg(roughDurationText(shown->secondsPerRow));
        }
        if (!shown->table->gaps.empty()) {
            facts << countText(std::ssize(shown->table->gaps), tr("gap"), tr("gaps"));
        }
    }
    m_source->setText(facts.join(QStringLiteral(" · ")));
    m_lastExport.clear();
    showActivity();
}

void StatusPanel::showDevice() {
    const std::optional<kernels::DeviceList>& found = m_context.runner.devices();
    if (!m_plan && !found) {
        m_device->setText(tr("Looking for a GPU…"));
        return;
    }
    const kernels::Device& device = m_plan ? m_plan->device : found->devices.front();
    const QString whyNoGpu = found ? fromUtf8(found->whyNoGpu) : QString();
    const QString kind = device.kind == kernels::DeviceKind::Gpu ? tr("GPU")
                         : whyNoGpu.isEmpty()                    ? tr("CPU")
                                                                 : tr("No GPU, using the CPU");
    QString text = kind + ": " + fromUtf8(device.name);
    if (m_plan) {
        text += QStringLiteral(" · ") + fromUtf8(m_plan->variant.id);
        if (m_plan->source != PlanSource::Default) {
            text += m_plan->source == PlanSource::Pinned ? tr(" (pinned)") : tr(" (tuned)");
        }
    }
    m_device->setText(text);
    m_device->setToolTip(plainToolTip((text + u'\n' + whyNoGpu).trimmed()));
}

} // namespace refrain::ui

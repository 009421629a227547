#include "ui/tuning/TuningWindow.h"

#include "engine/io/write/FileEndings.h"
#include "engine/tuning/cache/Ranking.h"
#include "engine/tuning/cache/TuningJson.h"
#include "ui/context/AppContext.h"
#include "ui/panels/Boxes.h"
#include "ui/panels/Form.h"
#include "ui/panels/Widgets.h"
#include "ui/text/TuningText.h"
#include "ui/tuning/HardwareView.h"
#include "ui/tuning/SweepFilters.h"
#include "ui/tuning/SweepView.h"

#include <QComboBox>
#include <QFileInfo>
#include <QHeaderView>
#include <QProgressBar>
#include <QPushButton>
#include <QTabWidget>
#include <QTableWidget>

#include <cmath>

namespace refrain::ui {
namespace {

constexpr int progressSteps = 1000;

QString outcomeText(const tuning::Sweep& sweep) {
    QString text =
        TuningWindow::tr("%1 of %2 tuned in %3")
            .arg(QString::number(finishedTargets(sweep)),
                 countText(std::ssize(sweep.targets), TuningWindow::tr("target"), TuningWindow::tr("targets")),
                 roughDurationText(std::max(sweep.seconds, 1e-3)));
    std::vector<double> gains;
    for (const tuning::TargetResult& result : sweep.targets) {
        if (const auto gain = gainOf(result)) {
            gains.push_back(*gain);
        }
    }
    if (!gains.empty()) {
        const double most = std::ranges::max(gains);
        text += most > 1 ? TuningWindow::tr(" · up to %1 as fast as the default").arg(ratioText(most))
                         : TuningWindow::tr(" · nothing beat the default");
    }
    return sweep.stopped ? TuningWindow::tr("Stopped: %1").arg(text) : text;
}

std::optional<OpenJob> openJobOf(const AppContext& context) {
    if (!context.workspace.series()) {
        return std::nullopt;
    }
    return OpenJob{context.workspace.series(), context.workspace.reference(), context.runner.choices()};
}

} // namespace

TuningWindow::TuningWindow(AppContext& context, QWidget& parent)
    : QWidget(&parent, Qt::Window), m_context(context), m_device(fillingLabel({})), m_state(fillingLabel("sweepState")),
      m_message(messageLabel("tuningMessage", 6)), m_progress(new QProgressBar), m_tune(pushButton({}, "tune")),
      m_tuneSeries(pushButton(tr("Tune for this series"), "tuneSeries")), m_stop(pushButton(tr("Stop"), "stopSweep")),
      m_open(pushButton(tr("Open…"), "openSweep")), m_export(pushButton(tr("Export…"), "exportSweep")),
      m_past(comboBox("pastSweeps", tr("The latest sweeps on this computer"))), m_filters(new SweepFilters),
      m_tabs(new QTabWidget), m_rejections(new QTableWidget(0, 3)) {
    setWindowTitle(tr("Tuning – Refrain"));
    m_message->hide();
    m_rejections->setObjectName("rejections");
    m_rejections->setHorizontalHeaderLabels({tr("Target"), tr("Trial"), tr("Why it was rejected")});
    m_rejections->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_rejections->setShowGrid(false);
    m_rejections->verticalHeader()->hide();
    m_rejections->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    m_rejections->horizontalHeader()->setDefaultSectionSize(16 * fontMetrics().height());
    m_rejections->horizontalHeader()->setStretchLastSection(true);
    m_tabs->setObjectName("tuningTabs");
    m_tabs->addTab(new SweepView(context), tr("Sweep"));
    m_tabs->addTab(new HardwareView(context), tr("Hardware"));
    m_tabs->addTab(inCard(m_rejections), QString());

    setLayout(vBox({makeHeader(), m_message, {m_tabs, 1}}, {{8, 8, 8, 8}, 6}));
    offerCopy(*m_rejections);
    resize(fittingScreen(*this, {1360, 860}));

    connectControls();
    showDevice();
    showRejections();
    context.tuner.reload();
}

QWidget* TuningWindow::makeHeader() {
    m_device->setFont(scaledFont(font(), 1.35, true));
    m_tune->setProperty("primary", true);
    m_tuneSeries->setToolTip(tr("Tune on the open series, for the window and the kind of profile chosen for it"));
    m_stop->setShortcut(Qt::Key_Escape);
    m_progress->setRange(0, progressSteps);
    m_progress->setTextVisible(false);
    m_past->setPlaceholderText(tr("Past sweeps"));
    m_past->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_past->setMinimumContentsLength(12);
    m_past->setMaximumWidth(24 * fontMetrics().height());

    QLayout* top = hBox({{vBox({m_device, m_state}, {.spacing = 2}), 1}, m_tune, m_tuneSeries, m_stop});
    QLayout* bottom = hBox({m_filters, Stretch{}, {m_past, 10}, m_open, m_export});
    return card(vBox({top, m_progress, bottom}, {{14, 10, 10, 10}, 8}));
}

void TuningWindow::connectControls() {
    TuningRunner& tuner = m_context.tuner;
    connect(m_tune, &QPushButton::clicked, this, &TuningWindow::tuneDevice);
    connect(m_tuneSeries, &QPushButton::clicked, this, &TuningWindow::tuneForSeries);
    connect(m_stop, &QPushButton::clicked, &tuner, &TuningRunner::stop);
    connect(m_open, &QPushButton::clicked, this, &TuningWindow::browse);
    connect(m_export, &QPushButton::clicked, this, &TuningWindow::exportSweep);
    connect(m_past, &QComboBox::activated, this, [this, &tuner] { tuner.open(m_past->currentData().toString()); });

    connect(&tuner, &TuningRunner::started, m_message, &QWidget::hide);
    connect(&tuner, &TuningRunner::noticed, this, [this](const QString& text) { showMessage(text, "notice"); });
    connect(&tuner, &TuningRunner::gainMeasured, this, [this](const QString& text) {
        showMessage(m_message->isHidden() ? text : text + '\n' + m_message->text(), "notice");
    });
    connect(&tuner, &TuningRunner::failed, this, [this](const QString& text) { showMessage(text, "error"); });
    connect(&tuner, &TuningRunner::changed, this, &TuningWindow::showState);
    connect(&tuner, &TuningRunner::changed, this, &TuningWindow::showRejections);
    connect(&tuner, &TuningRunner::busyChanged, this, &TuningWindow::showState);
    connect(&tuner, &TuningRunner::pastSweepsChanged, this, &TuningWindow::listPastSweeps);
    connect(&m_context.workspace, &Workspace::seriesChanged, this, &TuningWindow::showState);
    connect(&m_context.runner, &ProfileRunner::busyChanged, this, &TuningWindow::showState);
    connect(&m_context.runner, &ProfileRunner::devicesFound, this, &TuningWindow::showDevice);
    connect(&m_context.runner, &ProfileRunner::choicesChanged, this, &TuningWindow::showDevice);
    connect(&m_context.runner, &ProfileRunner::started, this, [this, &tuner] {
        if (tuner.isTiming()) {
            tuner.stop();
            showMessage(tr("Stopped, because a profile was started and would spoil the timings. What was finished is "
                           "kept."),
                        "notice");
        }
    });
}

bool TuningWindow::canStart() const {
    return !m_context.tuner.isTiming() && !m_context.runner.isComputing();
}

void TuningWindow::tuneDevice() {
    if (canStart()) {
        tuning::TuneRequest request = m_filters->request();
        request.device = m_context.runner.choices().device;
        m_context.tuner.tune(request, nullptr, openJobOf(m_context));
    }
}

void TuningWindow::tuneForSeries() {
    if (canStart() && m_context.workspace.series()) {
        const RunChoices& choices = m_context.runner.choices();
        tuning::TuneRequest request = m_filters->request();
        request.device = choices.device;
        // What the filters leave open follows the job at hand.
        request.filter.kinds.resize(1, choices.spec.kind);
        request.filter.precisions.resize(1,
                                         choices.precision == Precision::Draft ? Precision::Double : choices.precision);
        request.filter.metrics = {choices.spec.metric};
        request.filter.windows = {choices.window};
        m_context.tuner.tune(request, m_context.workspace.series(), openJobOf(m_context));
    }
}

void TuningWindow::browse() {
    const QFileDialog* dialog = askToOpen(*this, tr("Open a sweep"), {}, tr("Sweeps (*.json);;All files (*)"));
    connect(dialog, &QFileDialog::fileSelected, &m_context.tuner, &TuningRunner::open);
}

void TuningWindow::exportSweep() {
    const QFileDialog* dialog = askToSave(*this, tr("Export the sweep"), {}, tr("JSON (*.json)"), "json", "sweep.json");
    connect(dialog, &QFileDialog::fileSelected, this, [this, sweep = m_context.tuner.sweep()](const QString& path) {
        // The main window shows these too, but it may lie behind this one.
        auto* listener = new QObject(this);
        const auto report = [this, listener](const QString& text, const char* severity) {
            showMessage(text, severity);
            listener->deleteLater();
        };
        Exporter& exporter = m_context.exporter;
        connect(&exporter, &Exporter::failed, listener, [report](const QString& text) { report(text, "error"); });
        connect(&exporter, &Exporter::written, listener,
                [report](const QString& file) { report(tr("Exported %1").arg(file), "notice"); });
        exporter.write(path, [sweep, path](std::ostream& out, const std::stop_token&) {
            formatFor(QFileInfo(path).filesystemFilePath(), {"json"});
            tuning::writeSweep(out, *sweep);
        });
    });
}

void TuningWindow::showMessage(const QString& text, const char* severity) {
    m_message->setText(text);
    restyle(*m_message, "severity", severity);
    m_message->show();
}

void TuningWindow::showDevice() {
    if (const kernels::Device* device = m_context.runner.chosenDevice()) {
        m_filters->setDevice(device->kind);
    }
    m_tune->setText(m_context.actions[Command::Tune]->iconText());
    showState();
}

QString TuningWindow::stateText() const {
    const TuningRunner& tuner = m_context.tuner;
    if (const auto& status = tuner.status()) {
        const tuning::TargetResult& result = tuner.sweep()->targets[status->target];
        QString text = percentText(status->progress.fraction) + QStringLiteral(" · ");
        if (const auto left = status->progress.secondsRemaining) {
            text += tr("%1 left · ").arg(roughDurationText(std::max(1.0, std::ceil(*left))));
        }
        return text + (status->measuringHardware
                           ? tr("measuring the hardware")
                           : tr("target %1 of %2 · timing %3")
                                 .arg(status->target + 1)
                                 .arg(tuner.sweep()->targets.size())
                                 .arg(configurationName(result.trials[status->trial].configuration)));
    }
    if (tuner.isTiming()) {
        return tr("Measuring…");
    }
    if (m_context.runner.isComputing()) {
        return tr("A profile is being computed. Tune when it has ended, so that the timings are true.");
    }
    if (tuner.sweep()) {
        const std::string& series = tuner.sweep()->series;
        return outcomeText(*tuner.sweep()) + (series.empty() ? QString() : tr(" · on %1").arg(nameText(series)));
    }
    return tr("Finds the fastest kernels for this device, and remembers them. Exact results stay the same.");
}

void TuningWindow::showState() {
    const TuningRunner& tuner = m_context.tuner;
    const tuning::Sweep* sweep = tuner.sweep().get();
    const kernels::Device* device = m_context.runner.chosenDevice();
    m_device->setText(sweep != nullptr    ? nameText(sweep->device.name)
                      : device != nullptr ? nameText(device->name)
                                          : tr("Looking for a GPU…"));
    m_state->setText(stateText());
    double fraction = 0;
    if (const auto& status = tuner.status()) {
        fraction = status->progress.fraction;
    } else if (sweep != nullptr && !sweep->targets.empty()) {
        fraction = finishedTargets(*sweep) / static_cast<double>(sweep->targets.size());
    }
    m_progress->setValue(qRound(fraction * progressSteps));
    m_tune->setEnabled(canStart());
    m_tuneSeries->setEnabled(canStart() && m_context.workspace.series());
    m_stop->setEnabled(tuner.isTiming());
    m_filters->setEnabled(!tuner.isTiming());
    m_open->setEnabled(!tuner.isTiming());
    m_export->setEnabled(!tuner.isTiming() && sweep != nullptr);
    m_past->setEnabled(!tuner.isTiming() && m_past->count() > 0);
    m_past->setCurrentIndex(m_past->findData(tuner.sweepPath()));
}

void TuningWindow::showRejections() {
    m_rejections->setRowCount(0);
    if (const tuning::Sweep* sweep = m_context.tuner.sweep().get()) {
        for (const tuning::TargetResult& result : sweep->targets) {
            for (const tuning::Trial& trial : result.trials) {
                if (trial.failure.empty()) {
                    continue;
                }
                const int row = m_rejections->rowCount();
                m_rejections->insertRow(row);
                m_rejections->setItem(row, 0, new QTableWidgetItem(targetName(result.target)));
                m_rejections->setItem(row, 1, new QTableWidgetItem(configurationName(trial.configuration)));
                m_rejections->setItem(row, 2, new QTableWidgetItem(fromUtf8(trial.failure)));
                m_rejections->item(row, 2)->setToolTip(plainToolTip(fromUtf8(trial.failure)));
            }
        }
    }
    m_tabs->setTabText(m_tabs->count() - 1, tr("Rejected (%1)").arg(m_rejections->rowCount()));
}

void TuningWindow::listPastSweeps() {
    m_past->clear();
    for (const PastSweep& past : m_context.tuner.pastSweeps()) {
        m_past->addItem(past.title, past.path);
    }
}

} // namespace refrain::ui

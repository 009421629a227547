#include "ui/tuning/SweepView.h"

#include "engine/profile/TuningLookup.h"
#include "engine/tuning/cache/Ranking.h"
#include "ui/context/AppContext.h"
#include "ui/panels/Widgets.h"
#include "ui/text/TuningText.h"
#include "ui/tuning/SweepCharts.h"

#include <QGridLayout>
#include <QPushButton>

namespace refrain::ui {
namespace {

QString sourceText(PlanSource source) {
    switch (source) {
    case PlanSource::Pinned:
        return SweepView::tr("pinned");
    case PlanSource::Cache:
        return SweepView::tr("tuned here");
    case PlanSource::Shipped:
        return SweepView::tr("shipped tuning");
    default:
        return SweepView::tr("the default");
    }
}

} // namespace

SweepView::SweepView(AppContext& context)
    : m_context(context), m_gains(new BarPlot(context.theme, "gains")), m_trials(new HeatMap(context.theme, "trials")),
      m_ranking(new BarPlot(context.theme, "ranking")), m_bestSoFar(new CurvePlot(context.theme, "bestSoFar")),
      m_allRound(new BarPlot(context.theme, "allRound")), m_title(fillingLabel({})),
      m_inUse(fillingLabel("inUse", "muted")), m_pin(pushButton(tr("Pin"), "pin")),
      m_reset(pushButton(tr("Reset"), "reset")), m_resetAll(pushButton(tr("Reset all"), "resetAll")) {
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    layout->addWidget(inCard(m_gains), 0, 0, 3, 1);
    layout->addWidget(makeTargetBar(), 0, 1, 1, 2);
    layout->addWidget(inCard(m_trials), 1, 1);
    layout->addWidget(inCard(m_ranking), 1, 2);
    layout->addWidget(inCard(m_bestSoFar), 2, 1);
    layout->addWidget(inCard(m_allRound), 2, 2);
    layout->setColumnStretch(0, 9);
    layout->setColumnStretch(1, 12);
    layout->setColumnStretch(2, 10);
    layout->setRowStretch(1, 5);
    layout->setRowStretch(2, 3);

    connectClicks();
    connect(&context.tuner, &TuningRunner::started, this, [this] {
        m_clickedTarget.reset();
        m_clickedTrial.reset();
    });
    connect(&context.tuner, &TuningRunner::changed, this, &SweepView::showSweep);
    connect(&context.tuner, &TuningRunner::busyChanged, this, &SweepView::showChoice);
    connect(&context.runner, &ProfileRunner::devicesFound, this, &SweepView::showChoice);
    connect(&context.theme, &Theme::changed, this, &SweepView::showSweep);
    showSweep();
}

QWidget* SweepView::makeTargetBar() {
    m_title->setFont(scaledFont(font(), 1, true));
    m_pin->setToolTip(tr("Use the outlined trial for this target, whatever later sweeps find"));
    m_reset->setToolTip(tr("Forget this target's winner and pin"));
    m_resetAll->setToolTip(tr("Forget every winner and pin of this device. Past sweeps stay."));
    auto* layout = new QGridLayout;
    layout->setContentsMargins(14, 7, 8, 7);
    layout->setVerticalSpacing(1);
    layout->addWidget(m_title, 0, 0);
    layout->addWidget(m_inUse, 1, 0);
    for (QPushButton* button : {m_pin, m_reset, m_resetAll}) {
        layout->addWidget(button, 0, layout->columnCount(), 2, 1);
    }
    layout->setColumnStretch(0, 1);
    return card(layout);
}

void SweepView::connectClicks() {
    TuningRunner& tuner = m_context.tuner;
    connect(m_gains, &BarPlot::barClicked, this, [this, &tuner](int row) {
        // A click on the target being searched goes back to following the search.
        const bool isLive = tuner.status() && tuner.status()->target == static_cast<std::size_t>(row);
        m_clickedTarget = isLive ? std::nullopt : std::optional(row);
        m_clickedTrial.reset();
        showSweep();
    });
    const auto choose = [this](const tuning::Configuration& configuration) {
        m_clickedTarget = shownIndex();
        m_clickedTrial = configuration;
        showSweep();
    };
    connect(m_trials, &HeatMap::cellClicked, this,
            [this, choose](QPoint cell) { choose(TrialGrid(*shownTarget()).at(cell)); });
    connect(m_ranking, &BarPlot::barClicked, this, [this, choose](int row) {
        choose(shownTarget()->trials[rankedTrials(*shownTarget())[row].trial].configuration);
    });
    connect(m_pin, &QPushButton::clicked, this, [this, &tuner] {
        if (const auto trial = chosenTrial()) {
            tuner.pin(tuning::keyOf(*sweptDevice()), shownTarget()->target, *trial);
        }
    });
    connect(m_reset, &QPushButton::clicked, this,
            [this, &tuner] { tuner.reset(tuner.sweep()->device, shownTarget()->target); });
    connect(m_resetAll, &QPushButton::clicked, this, [&tuner] { tuner.reset(tuner.sweep()->device, std::nullopt); });
}

int SweepView::shownIndex() const {
    const TuningRunner& tuner = m_context.tuner;
    const int count = tuner.sweep() ? static_cast<int>(tuner.sweep()->targets.size()) : 0;
    const auto& status = tuner.status();
    return std::min(m_clickedTarget.value_or(status ? static_cast<int>(status->target) : 0), count - 1);
}

const tuning::TargetResult* SweepView::shownTarget() const {
    return shownIndex() < 0 ? nullptr : &m_context.tuner.sweep()->targets[shownIndex()];
}

std::optional<tuning::Configuration> SweepView::chosenTrial() const {
    const tuning::TargetResult* result = shownTarget();
    const auto chosen = m_clickedTrial || result == nullptr ? m_clickedTrial : result->winner;
    return result != nullptr && chosen && trialTimeOf(*result, *chosen) ? chosen : std::nullopt;
}

const kernels::Device* SweepView::sweptDevice() const {
    const auto& found = m_context.runner.devices();
    if (found && m_context.tuner.sweep()) {
        for (const kernels::Device& device : found->devices) {
            if (tuning::keyOf(device) == m_context.tuner.sweep()->device) {
                return &device;
            }
        }
    }
    return nullptr;
}

void SweepView::showSweep() {
    showChoice();
    const tuning::TargetResult* result = shownTarget();
    if (result == nullptr) {
        showNothing();
        return;
    }
    const tuning::Sweep& sweep = *m_context.tuner.sweep();
    const ThemeColors& colors = m_context.theme.colors();
    const auto& status = m_context.tuner.status();
    const int running = status && !status->measuringHardware ? static_cast<int>(status->target) : -1;
    m_gains->setContent(gainChart(sweep, running, colors));
    m_gains->setMarked(shownIndex());
    m_trials->setContent(trialChart(*result, colors));
    m_ranking->setContent(rankingChart(*result, colors));
    m_bestSoFar->setContent(bestSoFarChart(*result));
    m_allRound->setContent(allRoundChart(sweep, result->target.precision, colors));

    const std::optional<tuning::Configuration> outlined = status && running == shownIndex() && !m_clickedTrial
                                                              ? result->trials[status->trial].configuration
                                                              : chosenTrial();
    m_trials->setMarked(outlined ? std::optional(TrialGrid(*result).cellOf(*outlined)) : std::nullopt);
    const std::vector<tuning::TrialTime> ranked = rankedTrials(*result);
    const auto place = std::ranges::find_if(ranked, [&, chosen = chosenTrial()](const tuning::TrialTime& timed) {
        return result->trials[timed.trial].configuration == chosen;
    });
    m_ranking->setMarked(place == ranked.end() ? -1 : static_cast<int>(place - ranked.begin()));
}

void SweepView::showNothing() {
    m_gains->setContent({.heading = {tr("Gain over the default")},
                         .placeholder = tr("A sweep finds the fastest kernel for each kind of profile and each band of "
                                           "windows. Later runs use the winners.")});
    m_trials->setContent({.heading = {tr("Variant × block size")},
                          .placeholder = tr("Each trial is checked against a reference before its time counts.")});
    m_ranking->setContent({.heading = {tr("Ranking")}});
    m_bestSoFar->setContent({.heading = {tr("Best so far")}});
    m_allRound->setContent({.heading = {tr("Best all-round")}});
}

void SweepView::showChoice() {
    const tuning::TargetResult* result = shownTarget();
    const kernels::Device* device = sweptDevice();
    const bool canChange = result != nullptr && device != nullptr && !m_context.tuner.isBusy();
    const std::optional<tuning::Configuration> trial = chosenTrial();
    m_pin->setText(trial ? tr("Pin %1").arg(plainMenuText(configurationName(*trial))) : tr("Pin"));
    m_pin->setEnabled(canChange && trial && tuning::isRunnable(*device, result->target, *trial));
    m_reset->setEnabled(canChange);
    m_resetAll->setEnabled(canChange);
    if (result == nullptr) {
        m_title->setText(tr("No sweep yet"));
        m_inUse->clear();
        return;
    }
    const tuning::Target& target = result->target;
    m_title->setText(targetDescription(target) +
                     (result->length > 0 ? tr(" · timed on %1 points").arg(countText(result->length)) : QString()));
    if (device == nullptr || !tuning::isRunnable(*device, target, result->byDefault)) {
        m_inUse->setText(tr("This sweep is of another device, or another version of the kernels."));
        return;
    }
    // A narrower entry must not speak for the band around it.
    tuning::TuningList own = m_context.tuner.cache();
    std::erase_if(own.entries, [&](const tuning::Tuning& entry) {
        return entry.target.windows.first > target.windows.first || entry.target.windows.last < target.windows.last;
    });
    const ProfilePlan plan = tuning::lookUp(*device, target, own);
    m_inUse->setText(
        m_context.tuner.status()
            ? tr("The winners are stored when the sweep ends or is stopped.")
            : tr("In use: %1 (%2)").arg(configurationName({plan.variant.id, plan.blockSize}), sourceText(plan.source)));
}

} // namespace refrain::ui

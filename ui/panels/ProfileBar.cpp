#include "ui/panels/ProfileBar.h"

#include "ui/context/AppContext.h"
#include "ui/panels/ReferencePicker.h"
#include "ui/panels/Widgets.h"

#include <QCheckBox>
#include <QScopedValueRollback>
#include <QSpinBox>
#include <QStandardItemModel>

namespace refrain::ui {
namespace {

constexpr double quickRunSeconds = 1;
constexpr double usualThreshold = 0.9;

template <typename Value>
void addChoice(QComboBox& box, Value value, const QString& name, const QString& meaning) {
    box.addItem(name, static_cast<int>(value));
    box.setItemData(box.count() - 1, meaning, Qt::ToolTipRole);
}

template <typename Value>
Value choiceIn(const QComboBox& box) {
    return static_cast<Value>(box.currentData().toInt());
}

} // namespace

ProfileBar::ProfileBar(AppContext& context)
    : m_context(context), m_kind(comboBox("kind", tr("What to find for each window"))), m_neighbours(new QSpinBox),
      m_useThreshold(new QCheckBox(tr("Threshold"))), m_threshold(new QDoubleSpinBox), m_grid(new QSpinBox),
      m_metric(comboBox("metric", tr("How two windows are compared"))),
      m_readout(comboBox("readout", tr("How the profile is shown and exported"))),
      m_precision(comboBox("precision", tr("How exact the profile is"))) {
    setObjectName("profileBar");
    makeFields();
    const auto caption = [](const QString& text) {
        QLabel* label = mutedLabel(text);
        label->setContentsMargins(6, 0, 0, 0);
        return label;
    };
    for (QWidget* field : std::initializer_list<QWidget*>{caption(tr("Profile")), m_kind, m_neighbours, m_useThreshold,
                                                          m_threshold, m_grid, m_metric, m_readout, m_precision,
                                                          caption(tr("Compare with")), new ReferencePicker(context)}) {
        m_places[field] = addWidget(field);
    }
    connectFields();
    storeChoices();
    hide();
}

void ProfileBar::makeFields() {
    addChoice(*m_kind, ProfileKind::Nearest, tr("Nearest neighbour"), tr("Its distance and its position"));
    addChoice(*m_kind, ProfileKind::NearestDistance, tr("Nearest, no index"), tr("Its distance alone"));
    addChoice(*m_kind, ProfileKind::Left, tr("Left (earlier only)"),
              tr("The nearest among the windows that start earlier"));
    addChoice(*m_kind, ProfileKind::Right, tr("Right (later only)"),
              tr("The nearest among the windows that start later"));
    addChoice(*m_kind, ProfileKind::KNearest, tr("k nearest"), tr("Several neighbours, which may overlap one another"));
    addChoice(*m_kind, ProfileKind::Sum, tr("Sum of correlations"), tr("How common each shape is"));
    addChoice(*m_kind, ProfileKind::Summary, tr("Summary heat map"), tr("Which stretches resemble which"));
    addChoice(*m_metric, Metric::Normalised, tr("By shape"), tr("Z-normalised: level and scale are ignored"));
    addChoice(*m_metric, Metric::Plain, tr("By plain values"), tr("Euclidean: level and scale count"));
    addChoice(*m_readout, Readout::Distance, tr("As distance"), tr("0 for windows that are alike"));
    addChoice(*m_readout, Readout::Correlation, tr("As correlation"), tr("Pearson: 1 for windows that are alike"));
    addChoice(*m_precision, Precision::Double, tr("Exact"), tr("Double precision"));
    addChoice(*m_precision, Precision::Single, tr("Approximate"), tr("Single precision, unchecked"));
    addChoice(*m_precision, Precision::Draft, tr("Draft"),
              tr("Quick: true distances, to neighbours that may not be the nearest"));

    const auto prepare = [](QAbstractSpinBox& box, const char* name, const QString& purpose) {
        box.setObjectName(name);
        box.setAccessibleName(purpose);
        box.setToolTip(purpose);
        box.setKeyboardTracking(false);
        box.setLocale(QLocale::c());
    };
    prepare(*m_neighbours, "neighbours", tr("Neighbours to keep for each window"));
    m_neighbours->setPrefix(tr("k = "));
    m_neighbours->setRange(1, kernels::mostNeighbours);
    m_neighbours->setValue(ProfileSpec().neighbours);
    prepare(*m_grid, "grid", tr("Cells along each side of the heat map"));
    m_grid->setSuffix(tr(" cells a side"));
    m_grid->setRange(1, kernels::mostSummaryCells);
    m_grid->setValue(ProfileSpec().summaryRows);
    prepare(*m_threshold, "threshold",
            tr("The least correlation that counts or, by plain values, the greatest distance"));
    m_threshold->setDecimals(4);
    m_threshold->setSingleStep(0.05);
    m_threshold->setValue(usualThreshold);
    m_threshold->setFixedWidth(6 * fontMetrics().height());
    m_useThreshold->setObjectName("useThreshold");
}

void ProfileBar::connectFields() {
    for (const QComboBox* box : {m_kind, m_metric, m_readout, m_precision}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ProfileBar::storeChoices);
    }
    for (const QSpinBox* box : {m_neighbours, m_grid}) {
        connect(box, &QSpinBox::valueChanged, this, &ProfileBar::storeChoices);
    }
    connect(m_threshold, &QDoubleSpinBox::valueChanged, this, &ProfileBar::storeChoices);
    connect(m_useThreshold, &QCheckBox::toggled, this, &ProfileBar::storeChoices);
    connect(m_context.actions[Command::ProfileOptions], &QAction::toggled, this, &QWidget::setVisible);
    // A number that was typed and not yet confirmed still counts. This is connected before the run itself.
    m_context.actions.handle(Command::Run, this, [this] {
        const bool wasQuick = std::exchange(m_isQuick, false);
        for (QAbstractSpinBox* box : findChildren<QAbstractSpinBox*>()) {
            box->interpretText();
        }
        m_isQuick = wasQuick;
    });

    connect(&m_context.runner, &ProfileRunner::restored, this, &ProfileBar::followChoices);

    // Queued, so that dropping the second series along with the first starts no run.
    connect(&m_context.workspace, &Workspace::referenceChanged, this, &ProfileBar::runIfQuick, Qt::QueuedConnection);
    connect(&m_context.workspace, &Workspace::seriesChanged, this, [this] { m_isQuick = false; });
    connect(&m_context.workspace, &Workspace::profileChanged, this, [this] {
        if (const ProfileData* profile = m_context.workspace.profile().get();
            profile != nullptr && profile->state != ProfileState::Running) {
            m_isQuick = profile->state == ProfileState::Complete && profile->result.seconds < quickRunSeconds;
        }
    });
}

void ProfileBar::followChoices() {
    const RunChoices choices = m_context.runner.choices();
    // Halfway through, the controls say what nobody has chosen.
    const QScopedValueRollback following(m_isFollowing, true);
    const auto select = [](QComboBox* box, auto value) {
        box->setCurrentIndex(box->findData(static_cast<int>(value)));
    };
    select(m_kind, choices.spec.kind);
    select(m_metric, choices.spec.metric);
    select(m_readout, choices.readout);
    select(m_precision, choices.precision);
    m_neighbours->setValue(choices.spec.neighbours);
    m_grid->setValue(choices.spec.summaryRows);
    m_useThreshold->setChecked(choices.spec.threshold.has_value());
    m_threshold->setValue(choices.spec.threshold.value_or(usualThreshold));
}

void ProfileBar::storeChoices() {
    const RunChoices before = m_context.runner.choices();
    RunChoices choices = before;
    ProfileSpec& spec = choices.spec = {choiceIn<ProfileKind>(*m_kind)};
    const bool isSum = spec.kind == ProfileKind::Sum;
    const bool hasMetric = !isSum && spec.kind != ProfileKind::Summary;
    const bool hasThreshold = isSum || spec.kind == ProfileKind::KNearest;
    spec.metric = hasMetric ? choiceIn<Metric>(*m_metric) : Metric::Normalised;
    const bool isPlain = spec.metric == Metric::Plain;
    {
        const QSignalBlocker quiet(m_threshold);
        m_threshold->setRange(isPlain ? 0 : -1, isPlain ? 1e15 : 1);
    }
    spec.neighbours = m_neighbours->value();
    spec.summaryRows = spec.summaryColumns = m_grid->value();
    if (hasThreshold && m_useThreshold->isChecked()) {
        spec.threshold = m_threshold->value();
    }
    const int draft = m_precision->findData(static_cast<int>(Precision::Draft));
    qobject_cast<QStandardItemModel*>(m_precision->model())->item(draft)->setEnabled(hasDraft(spec.kind));
    if (!hasDraft(spec.kind) && m_precision->currentIndex() == draft) {
        const QSignalBlocker quiet(m_precision);
        m_precision->setCurrentIndex(m_precision->findData(static_cast<int>(Precision::Double)));
    }
    choices.precision = choiceIn<Precision>(*m_precision);
    choices.readout = choiceIn<Readout>(*m_readout);

    m_places[m_neighbours]->setVisible(spec.kind == ProfileKind::KNearest);
    m_places[m_useThreshold]->setVisible(hasThreshold);
    m_places[m_threshold]->setVisible(spec.threshold.has_value());
    m_places[m_grid]->setVisible(spec.kind == ProfileKind::Summary);
    m_places[m_metric]->setVisible(hasMetric);
    m_places[m_readout]->setVisible(!isSum && !isPlain);

    if (m_isFollowing) {
        return;
    }
    m_context.runner.setChoices(choices);
    if (choices.spec != before.spec || choices.precision != before.precision) {
        runIfQuick();
    }
}

void ProfileBar::runIfQuick() const {
    const ProfileData* shown = m_context.workspace.profile().get();
    const RunChoices& choices = m_context.runner.choices();
    const bool isCurrent = shown != nullptr && !m_context.runner.isComputing() && shown->result.spec == choices.spec &&
                           shown->result.plan.variant.precision() == choices.precision &&
                           shown->against == m_context.workspace.reference();
    if (m_isQuick && !isCurrent && !m_context.tuner.isTiming()) {
        m_context.runner.run();
    }
}

} // namespace refrain::ui

#include "ui/explore/QuestionControls.h"

#include "ui/context/AppContext.h"
#include "ui/panels/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>

#include <cmath>

namespace refrain::ui {
namespace {

// The slider runs over distance, which gives correlations near 1 most of its length.
constexpr int sliderSteps = 100;
constexpr double widestGap = 0.5;

double similarityAt(int step) {
    return 1 - widestGap * std::pow(1 - static_cast<double>(step) / sliderSteps, 2);
}

int stepOf(double similarity) {
    return qRound(sliderSteps * (1 - std::sqrt((1 - similarity) / widestGap)));
}

QSpinBox* countBox(const char* name, const QString& prefix, int most) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setAccessibleName(prefix);
    box->setPrefix(prefix + u' ');
    box->setRange(0, most);
    box->setKeyboardTracking(false);
    return box;
}

} // namespace

QuestionControls::QuestionControls(AppContext& context)
    : m_context(context), m_similarityCaption(mutedLabel()), m_similarity(new QSlider(Qt::Horizontal)),
      m_measure(comboBox("measure", tr("What makes a window unusual"))),
      m_neighbours(countBox("kth", tr("k ="), mostDiscordNeighbours)), m_count(countBox("count", tr("How many:"), 100)),
      m_shortest(countBox("shortestWindow", tr("From"), 1'000'000)),
      m_longest(countBox("longestWindow", tr("To"), 1'000'000)), m_channels(new QMenu(this)) {
    using enum QuestionKind;
    m_similarity->setObjectName("similarity");
    m_similarity->setAccessibleName(tr("Least similarity"));
    m_similarity->setRange(0, sliderSteps);
    m_similarityCaption->setMinimumWidth(fontMetrics().horizontalAdvance(tr("At least 0.0000")));
    m_measure->addItems({tr("By shape"), tr("By plain values"), tr("By k-th neighbour"), tr("Against the past only")});
    m_neighbours->setMinimum(2);
    m_count->setSpecialValueText(tr("How many: auto"));
    m_shortest->setSpecialValueText(tr("From: auto"));
    m_longest->setSpecialValueText(tr("To: auto"));
    m_channels->setObjectName("channels");
    QPushButton* channels = pushButton(tr("Channels"), "chooseChannels");
    channels->setMenu(m_channels);
    const auto button = [&](Command command, const QString& text) {
        QPushButton* made = pushButton(text, "");
        QAction* action = context.actions[command];
        made->setToolTip(action->iconText());
        connect(made, &QPushButton::clicked, action, &QAction::trigger);
        connect(action, &QAction::enabledChanged, made, &QWidget::setEnabled);
        made->setEnabled(action->isEnabled());
        return made;
    };
    m_uses = {{m_similarityCaption, {Similar}},
              {m_similarity, {Similar}},
              {button(Command::OpenPattern, tr("Load…")), {Similar}},
              {m_measure, {Discords}},
              {m_neighbours, {Discords}},
              {m_count, {Regimes, Snippets}},
              {m_shortest, {Windows}},
              {m_longest, {Windows}},
              {button(Command::MarkNormal, tr("Marked range is normal")), {Compare, Forecast}},
              {button(Command::OpenReference, tr("A file…")), {Compare}},
              {channels, {Channels}}};
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 0, 4, 0);
    for (const auto& [widget, kinds] : m_uses) {
        row->addWidget(widget, widget == m_similarity ? 100 : 0);
    }
    row->addStretch(1);

    const auto change = [this] {
        setQuestion(question());
        emit changed();
    };
    connect(m_similarity, &QSlider::valueChanged, this, [this, change](int step) {
        m_question.leastCorrelation = similarityAt(step);
        change();
    });
    connect(m_measure, &QComboBox::currentIndexChanged, this, change);
    for (const QSpinBox* box : {m_neighbours, m_count, m_shortest, m_longest}) {
        connect(box, &QSpinBox::valueChanged, this, [this] { emit changed(); });
    }
    connect(m_channels, &QMenu::triggered, this, change);
    connect(&context.workspace, &Workspace::seriesChanged, this, &QuestionControls::listChannels);
}

void QuestionControls::listChannels() {
    m_channels->clear();
    const SeriesData* shown = m_context.workspace.series().get();
    for (std::size_t column = 0; shown != nullptr && column < shown->table->columns.size(); ++column) {
        if (shown->table->columns[column].role == ColumnRole::Numeric) {
            QAction* action = m_channels->addAction(plainMenuText(nameText(shown->table->label(column))));
            action->setCheckable(true);
            action->setData(qulonglong{column});
        }
    }
}

void QuestionControls::setQuestion(const Question& question) {
    m_question = question;
    const double similarity = question.leastCorrelation.value_or(usualSimilarity);
    m_similarityCaption->setText(tr("At least %1").arg(similarity, 0, 'f', 4));
    const auto quietly = [](auto* control, auto value) {
        const QSignalBlocker quiet(control);
        control->setValue(static_cast<int>(value));
    };
    const RowRange windows =
        question.kind == QuestionKind::Windows ? question.range.value_or(RowRange{0, 1}) : RowRange{0, 1};
    quietly(m_similarity, stepOf(similarity));
    quietly(m_neighbours, question.neighbours);
    quietly(m_count, question.count);
    quietly(m_shortest, windows.begin);
    quietly(m_longest, windows.end - 1);
    const QSignalBlocker quiet(m_measure);
    m_measure->setCurrentIndex(static_cast<int>(question.measure));
    for (QAction* action : m_channels->actions()) {
        action->setChecked(question.columns.empty() ||
                           std::ranges::count(question.columns, action->data().toULongLong()) > 0);
    }
    for (const auto& [widget, kinds] : m_uses) {
        widget->setVisible(std::ranges::count(kinds, question.kind) > 0 &&
                           (widget != m_neighbours || question.measure == DiscordMeasure::KthNeighbour));
    }
}

Question QuestionControls::question() const {
    Question asked = m_question;
    asked.measure = static_cast<DiscordMeasure>(m_measure->currentIndex());
    asked.neighbours = m_neighbours->value();
    asked.count = m_count->value();
    if (asked.kind == QuestionKind::Windows) {
        // One end alone gives a range of thirty to one.
        const std::int64_t rows = m_context.workspace.series()->series.size();
        const std::int64_t last =
            m_longest->value() > 0 ? m_longest->value() : std::min<std::int64_t>(30LL * m_shortest->value(), rows / 2);
        const std::int64_t first = m_shortest->value() > 0 ? m_shortest->value() : std::max(last / 30, shortestWindow);
        asked.range = last > 0 ? std::optional(RowRange{first, last + 1}) : std::nullopt;
    }
    asked.columns.clear();
    for (const QAction* action : m_channels->actions()) {
        if (asked.kind == QuestionKind::Channels && action->isChecked()) {
            asked.columns.push_back(action->data().toULongLong());
        }
    }
    return asked;
}

} // namespace refrain::ui

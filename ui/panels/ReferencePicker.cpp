#include "ui/panels/ReferencePicker.h"

#include "ui/context/AppContext.h"

#include <QAbstractItemView>

namespace refrain::ui {

ReferencePicker::ReferencePicker(AppContext& context) : m_context(context) {
    setObjectName("against");
    setAccessibleName(tr("Compare with"));
    setToolTip(tr("The series in which neighbours are looked for"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(14);
    view()->setMinimumWidth(20 * fontMetrics().height());
    connect(this, &QComboBox::activated, this, &ReferencePicker::choose);
    connect(&context.reference, &Workspace::seriesChanged, this, &ReferencePicker::listChoices);
    connect(&context.referenceLoader, &SeriesLoader::busyChanged, this, [this] {
        if (!m_context.referenceLoader.isBusy()) {
            listChoices(); // Puts the choice back after a failure or a stop.
        }
    });
    connect(&context.workspace, &Workspace::seriesChanged, this, [this] {
        // A newly opened file is analysed by itself.
        const SeriesData* shown = m_context.workspace.series().get();
        if (auto table = shown != nullptr ? shown->table : nullptr; table != m_openTable) {
            m_openTable = std::move(table);
            choose(0);
        }
        listChoices();
    });
    listChoices();
}

void ReferencePicker::listChoices() {
    const SeriesData* shown = m_context.workspace.series().get();
    const SeriesData* second = m_context.reference.series().get();
    QStringList names{tr("Itself")};
    int current = 0;
    m_choices.clear();
    const auto addColumns = [&](const std::shared_ptr<const Table>& table, const QString& prefix) {
        for (std::size_t column = 0; column < table->columns.size(); ++column) {
            const bool isChosen = second != nullptr && second->table == table && second->series.column() == column;
            const bool isShown = shown->table == table && shown->series.column() == column;
            if (isChosen || (!isShown && table->columns[column].role == ColumnRole::Numeric)) {
                current = isChosen ? static_cast<int>(names.size()) : current;
                names << prefix + nameText(table->label(column));
                m_choices.push_back({table, column});
            }
        }
    };
    if (shown != nullptr) {
        addColumns(shown->table, {});
        if (second != nullptr && second->table != shown->table) {
            addColumns(second->table, nameText(second->table->sourceName) + QStringLiteral(": "));
        }
    }
    clear();
    addItems(names << tr("Another file…"));
    setCurrentIndex(current);
    setEnabled(shown != nullptr);
    m_context.actions[Command::OpenReference]->setEnabled(shown != nullptr);
}

void ReferencePicker::choose(int item) {
    if (item == 0) {
        m_context.referenceLoader.stop();
        if (m_context.reference.series()) {
            m_context.reference.setSeries(nullptr);
        }
    } else if (item <= std::ssize(m_choices)) {
        m_context.referenceLoader.selectColumn(m_choices[item - 1].table, m_choices[item - 1].column);
    } else {
        listChoices();
        m_context.actions[Command::OpenReference]->trigger();
    }
}

} // namespace refrain::ui

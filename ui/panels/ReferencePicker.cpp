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
    connect(&context.document, &StudyDocument::changed, this, &ReferencePicker::listChoices);
    connect(&context.loader, &SeriesLoader::busyChanged, this, [this] {
        if (!m_context.loader.isBusy()) {
            listChoices(); // Puts the choice back after a failure or a stop.
        }
    });
    listChoices();
}

void ReferencePicker::listChoices() {
    const Study& study = m_context.document.study();
    const bool isOpen = !m_context.document.isEmpty();
    const std::optional<SeriesDef> second =
        isOpen ? study.currentSeries().settings.find<SeriesDef>(setting::against) : std::nullopt;
    QStringList names{tr("Itself")};
    int current = 0;
    m_choices.clear();
    for (const Source& source : study.sources) {
        const SeriesDef& shown = m_context.document.current();
        const bool isOwnFile = source.id == shown.source;
        for (std::size_t column = 0; source.table && column < source.table->columns.size(); ++column) {
            const Column& each = source.table->columns[column];
            const bool isChosen = second && second->source == source.id && second->column == column;
            if (isChosen || (each.role == ColumnRole::Numeric && !(isOwnFile && shown.column == column))) {
                current = isChosen ? static_cast<int>(names.size()) : current;
                names << (isOwnFile ? QString() : nameText(source.name()) + QStringLiteral(": ")) +
                             nameText(source.table->label(column));
                m_choices.push_back(
                    isChosen ? *second
                             : SeriesDef{source.id, column, each.name, isOwnFile ? shown.rows : std::nullopt});
            }
        }
    }
    clear();
    addItems(names << tr("Another file…"));
    setCurrentIndex(current);
    setEnabled(isOpen);
}

void ReferencePicker::choose(int item) {
    if (item <= std::ssize(m_choices)) {
        m_context.loader.compareWith(item > 0 ? std::optional(m_choices[item - 1]) : std::nullopt);
    } else {
        listChoices();
        m_context.actions[Command::OpenReference]->trigger();
    }
}

} // namespace refrain::ui

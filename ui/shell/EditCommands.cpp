#include "ui/shell/EditCommands.h"

#include "ui/context/AppContext.h"
#include "ui/panels/Widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace refrain::ui {
namespace {

/// Opens a dialog of named fields, and calls `accept` if the user agrees.
void askWithForm(QWidget& window, const QString& title, const QString& hint,
                 const std::vector<std::pair<QString, QWidget*>>& fields, const std::function<void()>& accept) {
    auto* dialog = new QDialog(&window);
    dialog->setObjectName("form");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setMinimumWidth(26 * window.fontMetrics().height());
    auto* form = new QFormLayout(dialog);
    form->addRow(mutedLabel(hint));
    for (const auto& [caption, field] : fields) {
        form->addRow(caption, field);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, dialog, accept);
    dialog->open();
}

void editNote(AppContext& context, QWidget& window) {
    const RowRange rows = *context.workspace.chosenRows();
    auto* label = new QLineEdit;
    auto* text = new QPlainTextEdit;
    label->setObjectName("noteLabel");
    text->setObjectName("noteText");
    text->setTabChangesFocus(true);
    for (const Note& note : context.workspace.annotations().notes) {
        if (note.rows == rows) {
            label->setText(fromUtf8(note.label));
            text->setPlainText(fromUtf8(note.text));
        }
    }
    askWithForm(window, QObject::tr("Note"),
                QObject::tr("On %1 rows. Empty both fields to remove the note.").arg(countText(rows.size())),
                {{QObject::tr("&Label"), label}, {QObject::tr("&Text"), text}}, [=, &context] {
                    context.notebook.change(QObject::tr("the note"), [&](Annotations& next) {
                        setNote(next.notes, {rows, label->text().trimmed().toStdString(),
                                             text->toPlainText().trimmed().toStdString()});
                    });
                    context.workspace.setMarked(std::nullopt);
                });
}

void editMask(AppContext& context, QWidget& window) {
    const Mask& mask = context.workspace.annotations().picking.mask;
    auto* flat = new QSpinBox;
    flat->setObjectName("maskFlat");
    flat->setRange(1, std::numeric_limits<int>::max());
    flat->setSpecialValueText(QObject::tr("Off"));
    flat->setValue(static_cast<int>(mask.flatRun));
    auto* amplitude = new QDoubleSpinBox;
    amplitude->setObjectName("maskAmplitude");
    amplitude->setLocale(QLocale::c());
    amplitude->setDecimals(6);
    amplitude->setRange(0, 1e15);
    amplitude->setSpecialValueText(QObject::tr("Off"));
    amplitude->setValue(mask.leastAmplitude);
    askWithForm(
        window, QObject::tr("Mask flat or quiet windows"), QObject::tr("Leave a window out of the rankings if it has:"),
        {{QObject::tr("&Equal values in a row"), flat}, {QObject::tr("&Maximum less minimum below"), amplitude}},
        [=, &context] {
            context.notebook.change(QObject::tr("the mask"), [&](Annotations& next) {
                next.picking.mask.flatRun = flat->value() > 1 ? flat->value() : 0;
                next.picking.mask.leastAmplitude = amplitude->value();
            });
        });
}

/// A motif of the list, or the occurrences that Find similar shows.
bool canDismiss(const Workspace& workspace) {
    return workspace.highlight() && workspace.highlight()->role == Highlight::Role::Repeats &&
           (workspace.selection() || workspace.exploring() == QuestionKind::Similar);
}

void dismissMotif(AppContext& context) {
    const Highlight motif = *context.workspace.highlight();
    context.workspace.explore(std::nullopt);
    context.notebook.change(QObject::tr("dismissing the motif"), [&](Annotations& next) {
        for (const std::int64_t position : motif.positions) {
            next.picking.dismissed.push_back({position, position + motif.window});
        }
    });
}

void updateEditCommands(const AppContext& context) {
    const Workspace& workspace = context.workspace;
    const ActionRegistry& actions = context.actions;
    const Annotations& said = workspace.annotations();
    for (const Command command : {Command::EditNote, Command::MaskRows}) {
        actions[command]->setEnabled(workspace.chosenRows().has_value());
    }
    actions[Command::MarkNormal]->setEnabled(workspace.marked().has_value());
    actions[Command::MaskOptions]->setEnabled(workspace.series() != nullptr);
    actions[Command::DismissMotif]->setEnabled(canDismiss(workspace));
    actions[Command::ClearMasks]->setEnabled(said.picking.mask != Mask() || !said.picking.dismissed.empty() ||
                                             said.normal);
    actions[Command::Undo]->setEnabled(context.notebook.canUndo());
    actions[Command::Redo]->setEnabled(context.notebook.canRedo());
    actions[Command::Undo]->setText(QObject::tr("&Undo %1").arg(context.notebook.undoText()).trimmed());
    actions[Command::Redo]->setText(QObject::tr("&Redo %1").arg(context.notebook.redoText()).trimmed());
}

} // namespace

void connectEditCommands(AppContext& context, QWidget& window) {
    const ActionRegistry& actions = context.actions;
    const auto changeRows = [&context](const QString& name, void (*edit)(Annotations&, RowRange)) {
        return [&context, name, edit] {
            const RowRange rows = *context.workspace.chosenRows();
            context.workspace.setMarked(std::nullopt);
            context.notebook.change(name, [&](Annotations& next) { edit(next, rows); });
        };
    };
    actions.handle(Command::Undo, &context.notebook, &QUndoStack::undo);
    actions.handle(Command::Redo, &context.notebook, &QUndoStack::redo);
    actions.handle(Command::EditNote, &window, [&context, &window] { editNote(context, window); });
    actions.handle(Command::MaskOptions, &window, [&context, &window] { editMask(context, window); });
    actions.handle(Command::DismissMotif, &window, [&context] { dismissMotif(context); });
    actions.handle(Command::MaskRows, &window,
                   changeRows(QObject::tr("the mask"),
                              [](Annotations& next, RowRange rows) { next.picking.mask.ranges.push_back(rows); }));
    actions.handle(
        Command::MarkNormal, &window,
        changeRows(QObject::tr("the normal range"), [](Annotations& next, RowRange rows) { next.normal = rows; }));
    actions.handle(Command::ClearMasks, &window, [&context] {
        context.notebook.change(QObject::tr("clearing"), [](Annotations& next) { next = {.notes = next.notes}; });
    });

    const auto update = [&context] { updateEditCommands(context); };
    for (const auto signal : {&Workspace::seriesChanged, &Workspace::selectionChanged, &Workspace::markedChanged,
                              &Workspace::annotationsChanged}) {
        QObject::connect(&context.workspace, signal, &window, update);
    }
    QObject::connect(&context.notebook, &QUndoStack::indexChanged, &window, update);
    update();
}

} // namespace refrain::ui

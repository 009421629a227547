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
    const std::vector<ListedNote>& notes = context.workspace.annotations().notes;
    if (const auto note = std::ranges::find(notes, rows, &ListedNote::rows);
        note != notes.end() && note->outside.empty()) {
        label->setText(fromUtf8(note->label));
        text->setPlainText(fromUtf8(note->text));
    }
    // The window takes no input meanwhile, so only a file that is being read could change what the rows mean.
    context.loader.stop();
    context.projects.stopOpening();
    askWithForm(window, QObject::tr("Note"),
                QObject::tr("On %1 rows. Empty both fields to remove the note.").arg(countText(rows.size())),
                {{QObject::tr("&Label"), label}, {QObject::tr("&Text"), text}}, [=, &context] {
                    context.document.change(QObject::tr("the note"), [&](Study& study) {
                        writeNote(study, study.currentSeries().def, rows, label->text().trimmed().toStdString(),
                                  text->toPlainText().trimmed().toStdString());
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
            context.document.change(QObject::tr("the mask"), [&](Study& study) {
                Settings& settings = study.currentSeries().settings;
                settings.set(setting::maskFlat,
                             flat->value() > 1 ? std::optional<std::int64_t>(flat->value()) : std::nullopt);
                settings.set(setting::maskBelow,
                             amplitude->value() > 0 ? std::optional(amplitude->value()) : std::nullopt);
            });
        });
}

/// A motif of the list, or the occurrences that Find similar shows.
bool canDismiss(const Workspace& workspace) {
    return workspace.highlight() && workspace.highlight()->role == Highlight::Role::Repeats &&
           (workspace.selection() || workspace.draggedParameter() != nullptr);
}

void dismissMotif(AppContext& context) {
    const Highlight motif = *context.workspace.highlight();
    context.document.change(QObject::tr("dismissing the motif"), [&](Study& study) {
        for (const std::int64_t position : motif.positions) {
            annotate(study, study.currentSeries().def, AnnotationKind::Dismissal, {position, position + motif.window});
        }
    });
    if (context.workspace.tab() != nullptr) {
        context.log.dismissAll(Topic::Export);
        context.log.add(
            Severity::Notice, Topic::Export,
            QObject::tr("Dismissed %1. The motifs under Findings now leave them out.")
                .arg(countText(std::ssize(motif.positions), QObject::tr("occurrence"), QObject::tr("occurrences"))));
    }
}

void clearMasks(Study& study) {
    StudySeries& series = study.currentSeries();
    for (const std::string_view name : {setting::maskFlat, setting::maskBelow, setting::normalFile}) {
        series.settings.set(name, std::nullopt);
    }
    for (const AnnotationKind kind : {AnnotationKind::Mask, AnnotationKind::Dismissal, AnnotationKind::Normal}) {
        clearAnnotations(study, series.def.source, kind);
    }
}

/// The first other series whose file could be read.
std::optional<SeriesDef> successorOfCurrent(const Study& study) {
    const auto other = std::ranges::find_if(study.series, [&](const StudySeries& each) {
        return each.def != study.currentSeries().def && study.source(each.def.source).table;
    });
    return other != study.series.end() ? std::optional(other->def) : std::nullopt;
}

void removeCurrentSeries(Study& study) {
    const SeriesDef removed = study.currentSeries().def;
    study.select(*successorOfCurrent(study));
    study.removeSeries(removed);
}

void updateEditCommands(const AppContext& context) {
    const Workspace& workspace = context.workspace;
    const ActionRegistry& actions = context.actions;
    const ShownAnnotations& said = workspace.annotations();
    for (const Command command : {Command::EditNote, Command::MaskRows}) {
        actions[command]->setEnabled(workspace.chosenRows().has_value());
    }
    actions[Command::MarkNormal]->setEnabled(workspace.marked().has_value());
    actions[Command::MaskOptions]->setEnabled(workspace.series() != nullptr);
    actions[Command::DismissMotif]->setEnabled(canDismiss(workspace));
    actions[Command::ClearMasks]->setEnabled(said.picking.mask != Mask() || !said.picking.dismissed.empty() ||
                                             !said.normal.empty() ||
                                             context.document.currentSettings().has(setting::normalFile));
    actions[Command::RemoveSeries]->setEnabled(successorOfCurrent(context.document.study()).has_value());
    const auto showStep = [&](Command command, const QString& text, const std::optional<std::string>& step) {
        actions[command]->setEnabled(step.has_value());
        actions[command]->setText(text.arg(plainMenuText(fromUtf8(step.value_or("")))).trimmed());
    };
    showStep(Command::Undo, QObject::tr("&Undo %1"), context.document.history().undoName());
    showStep(Command::Redo, QObject::tr("&Redo %1"), context.document.history().redoName());
}

} // namespace

void connectEditCommands(AppContext& context, QWidget& window) {
    const ActionRegistry& actions = context.actions;
    const auto markingRows = [&context](const QString& name, AnnotationKind kind) {
        return [&context, name, kind] {
            const RowRange rows = *context.workspace.chosenRows();
            context.workspace.setMarked(std::nullopt);
            context.document.change(name,
                                    [&](Study& study) { annotate(study, study.currentSeries().def, kind, rows); });
        };
    };
    actions.handle(Command::Undo, &context.document, &StudyDocument::undo);
    actions.handle(Command::Redo, &context.document, &StudyDocument::redo);
    actions.handle(Command::EditNote, &window, [&context, &window] { editNote(context, window); });
    actions.handle(Command::MaskOptions, &window, [&context, &window] { editMask(context, window); });
    actions.handle(Command::DismissMotif, &window, [&context] { dismissMotif(context); });
    actions.handle(Command::MaskRows, &window, markingRows(QObject::tr("the mask"), AnnotationKind::Mask));
    actions.handle(Command::MarkNormal, &window, markingRows(QObject::tr("the normal range"), AnnotationKind::Normal));
    actions.handle(Command::ClearMasks, &window,
                   [&context] { context.document.change(QObject::tr("clearing"), clearMasks); });
    actions.handle(Command::RemoveSeries, &window,
                   [&context] { context.document.change(QObject::tr("removing the series"), removeCurrentSeries); });

    const auto update = [&context] { updateEditCommands(context); };
    for (const auto signal : {&Workspace::selectionChanged, &Workspace::markedChanged}) {
        QObject::connect(&context.workspace, signal, &window, update);
    }
    QObject::connect(&context.document, &StudyDocument::changed, &window, update);
    update();
}

} // namespace refrain::ui

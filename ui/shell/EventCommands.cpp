#include "engine/analyses/Analyses.h"
#include "engine/study/Events.h"
#include "ui/context/AppContext.h"
#include "ui/panels/Form.h"
#include "ui/shell/Commands.h"
#include "ui/text/Formatting.h"

#include <QCompleter>
#include <QLineEdit>

#include <set>

namespace refrain::ui {
namespace {

bool actsOnSelection(const Workspace& workspace) {
    return workspace.showsEvents() && !workspace.marked();
}

bool highlightsKind(const Workspace& workspace) {
    return workspace.highlight() && workspace.highlight()->role == Highlight::Role::Kind;
}

/// That of the selected anomaly, or else the one that is listed alone. Empty for none.
std::string kindInHand(const Workspace& workspace) {
    const Finding* finding = workspace.selection() ? workspace.highlightedFinding() : nullptr;
    return workspace.tab() != nullptr ? "" : (finding != nullptr ? finding->kindLabel() : workspace.kind());
}

/// The marked rows, the selected events, the highlighted kind, or the highlighted finding with any further occurrences.
std::vector<ListedEvent> eventsInHand(const Workspace& workspace) {
    if (workspace.marked()) {
        return {{*workspace.marked()}};
    }
    std::vector<ListedEvent> events;
    if (workspace.showsEvents()) {
        for (const std::size_t place : workspace.eventChoice().selected) {
            events.push_back(workspace.annotations().events.at(place));
        }
    } else if (highlightsKind(workspace)) {
        events = eventsFrom(workspace.list(FindingKind::Anomaly)->result->ofKind(workspace.kind()),
                            workspace.series()->series);
    } else if (const Finding* finding = workspace.highlightedFinding()) {
        const bool isMotif = workspace.selection() && workspace.selection()->list == FindingKind::Repeat;
        events = eventsFrom({finding, 1}, workspace.series()->series, isMotif);
    } else if (workspace.chosenRows()) {
        events.push_back({*workspace.chosenRows()});
    }
    return events;
}

/// A list is kept whole, but a motif or a kind by itself, since each is a list of its own.
std::vector<ListedEvent> eventsToKeep(const Workspace& workspace) {
    const ResultData* front = workspace.inFront();
    if (workspace.marked() || highlightsKind(workspace) ||
        (workspace.selection() && workspace.selection()->list == FindingKind::Repeat)) {
        return eventsInHand(workspace);
    }
    return front != nullptr && !workspace.showsEvents() ? eventsFrom(front->findings(), workspace.series()->series)
                                                        : std::vector<ListedEvent>();
}

/// Makes events of them, and selects those, so that the next key acts on them and on no earlier choice.
void addAndEdit(AppContext& context, const QString& step, const std::vector<ListedEvent>& events,
                const EventEdit& edit) {
    std::vector<std::size_t> places;
    context.workspace.setMarked(std::nullopt);
    context.document.change(step, [&](Study& study) {
        const SeriesDef def = study.currentSeries().def;
        places = addEvents(study, def, events);
        editEvents(study, def, places, edit);
        study.open(listOf(Subject::Events).id);
    });
    context.workspace.setEventChoice({places, std::nullopt});
}

void keepEvents(AppContext& context) {
    addAndEdit(context, QObject::tr("keeping the events"), eventsToKeep(context.workspace), {});
    context.workspace.showTab(&listOf(Subject::Events));
}

/// Those that are no events yet become so.
void changeEvents(AppContext& context, const QString& step, const std::vector<ListedEvent>& chosen,
                  const EventEdit& edit) {
    if (!actsOnSelection(context.workspace)) {
        addAndEdit(context, step, chosen, edit);
        return;
    }
    const EventChoice choice = context.workspace.eventChoice();
    if (edit.removes) { // Or an equal event on the same rows would take its place.
        context.workspace.setEventChoice({{}, choice.label});
    }
    context.document.change(step,
                            [&](Study& study) { editEvents(study, study.currentSeries().def, choice.selected, edit); });
}

void askForLabel(AppContext& context, QWidget& window) {
    const std::vector<ListedEvent> chosen = eventsInHand(context.workspace);
    if (chosen.empty()) {
        return;
    }
    std::set<QString> known;
    QString present;
    for (const ListedEvent& event : context.workspace.annotations().events) {
        known.insert(fromUtf8(event.label));
        present = event.rows == chosen.front().rows && present.isEmpty() ? fromUtf8(event.label) : present;
    }
    QLineEdit* label =
        lineEdit("eventLabel", actsOnSelection(context.workspace) ? fromUtf8(chosen.front().label) : present);
    label->selectAll(); // Typing replaces it.
    label->setCompleter(new QCompleter(QStringList(known.begin(), known.end()), label));
    context.loader.stop(); // It could change what the rows mean.
    askWithForm(window, QObject::tr("Label"),
                QObject::tr("For %1.").arg(countText(std::ssize(chosen), QObject::tr("event"), QObject::tr("events"))),
                {{QObject::tr("&Label"), label}}, [&context, chosen, label] {
                    changeEvents(context, QObject::tr("the label"), chosen,
                                 {.label = label->text().trimmed().toStdString()});
                });
}

void updateEventCommands(const AppContext& context) {
    const Workspace& workspace = context.workspace;
    const bool isAnySelected = actsOnSelection(workspace) && !workspace.eventChoice().selected.empty();
    context.actions.enable({Command::LabelEvents, Command::AcceptEvents, Command::RejectEvents, Command::ReopenEvents},
                           workspace.marked() ||
                               (workspace.showsEvents() ? isAnySelected : workspace.highlight().has_value()));
    const ResultData* front = workspace.inFront();
    context.actions[Command::KeepEvents]->setEnabled(
        workspace.marked() || (front != nullptr && !front->findings().empty() && !workspace.showsEvents()));
    context.actions[Command::LabelKind]->setEnabled(!kindInHand(workspace).empty());
    context.actions[Command::RemoveEvents]->setEnabled(isAnySelected);
    context.actions[Command::ImportEvents]->setEnabled(workspace.series() != nullptr);
}

} // namespace

void connectEventCommands(AppContext& context, QWidget& window) {
    const ActionRegistry& actions = context.actions;
    const auto changing = [&context](const QString& step, const EventEdit& edit) {
        return [&context, step, edit] { changeEvents(context, step, eventsInHand(context.workspace), edit); };
    };
    actions.handle(Command::KeepEvents, &window, [&context] { keepEvents(context); });
    actions.handle(Command::LabelEvents, &window, [&context, &window] { askForLabel(context, window); });
    actions.handle(Command::LabelKind, &window, [&context, &window] {
        context.workspace.chooseKind(kindInHand(context.workspace));
        askForLabel(context, window);
    });
    actions.handle(Command::AcceptEvents, &window, changing(QObject::tr("accepting"), {.verdict = Verdict::Accepted}));
    actions.handle(Command::RejectEvents, &window, changing(QObject::tr("rejecting"), {.verdict = Verdict::Rejected}));
    actions.handle(Command::ReopenEvents, &window, changing(QObject::tr("the verdict"), {.verdict = Verdict::Open}));
    actions.handle(Command::RemoveEvents, &window, changing(QObject::tr("removing events"), {.removes = true}));
    actions.handle(Command::ImportEvents, &window, [&context, &window] {
        const QFileDialog* dialog =
            askToOpen(window, QObject::tr("Choose a list of known events"), RecentFiles::folder());
        QObject::connect(dialog, &QFileDialog::fileSelected, &context.loader, &SeriesLoader::importEvents);
    });
    QObject::connect(&context.loader, &SeriesLoader::eventsImported, &window,
                     [&context](const std::vector<std::string>& notices) {
                         for (const std::string& notice : notices) {
                             context.log.add(Severity::Notice, Topic::Opening, fromUtf8(notice));
                         }
                         context.actions.analysis(listOf(Subject::Events).id)->trigger();
                     });

    const auto update = [&context] { updateEventCommands(context); };
    for (const auto signal :
         {&Workspace::seriesChanged, &Workspace::selectionChanged, &Workspace::markedChanged, &Workspace::tabChanged,
          &Workspace::resultChanged, &Workspace::eventChoiceChanged, &Workspace::kindChanged}) {
        QObject::connect(&context.workspace, signal, &window, update);
    }
    QObject::connect(&context.workspace, &Workspace::listChanged, &window, update);
    update();
}

} // namespace refrain::ui

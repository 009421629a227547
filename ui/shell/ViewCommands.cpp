#include "ui/shell/ViewCommands.h"

#include "ui/context/AppContext.h"

namespace refrain::ui {
namespace {

constexpr double zoomStep = 2;
constexpr double panShare = 0.2;

int lengthOfList(const Workspace& workspace, MainList which) {
    return workspace.list(which) ? static_cast<int>(workspace.list(which)->findings().size()) : 0;
}

void selectNext(Workspace& workspace, MainList which) {
    const std::optional<Selection> current = workspace.selection();
    workspace.select(
        Selection{which, current && current->list == which ? (current->rank + 1) % lengthOfList(workspace, which) : 0});
}

void updateEnabled(const AppContext& context) {
    const Workspace& workspace = context.workspace;
    for (const Command command :
         {Command::ZoomIn, Command::ZoomOut, Command::ZoomAll, Command::PanLeft, Command::PanRight}) {
        context.actions[command]->setEnabled(workspace.series() != nullptr);
    }
    context.actions[Command::Back]->setEnabled(workspace.view().canGoBack());
    context.actions[Command::NextMotif]->setEnabled(lengthOfList(workspace, MainList::Motifs) > 0);
    context.actions[Command::NextAnomaly]->setEnabled(lengthOfList(workspace, MainList::Anomalies) > 0);
    context.actions[Command::PreviousOccurrence]->setEnabled(workspace.highlight().has_value());
    context.actions[Command::NextOccurrence]->setEnabled(workspace.highlight().has_value());
}

} // namespace

void connectViewCommands(AppContext& context, QObject& owner) {
    Workspace& workspace = context.workspace;
    ViewRange& view = workspace.view();
    const ActionRegistry& actions = context.actions;
    actions.handle(Command::ZoomIn, &owner, [&view] { view.zoom(zoomStep, view.visible().at(0.5)); });
    actions.handle(Command::ZoomOut, &owner, [&view] { view.zoom(1 / zoomStep, view.visible().at(0.5)); });
    actions.handle(Command::ZoomAll, &owner, [&view] { view.jumpTo(view.whole()); });
    actions.handle(Command::PanLeft, &owner, [&view] { view.pan(-panShare * view.visible().width()); });
    actions.handle(Command::PanRight, &owner, [&view] { view.pan(panShare * view.visible().width()); });
    actions.handle(Command::Back, &owner, [&view] { view.goBack(); });
    actions.handle(Command::NextMotif, &owner, [&workspace] { selectNext(workspace, MainList::Motifs); });
    actions.handle(Command::NextAnomaly, &owner, [&workspace] { selectNext(workspace, MainList::Anomalies); });
    actions.handle(Command::PreviousOccurrence, &owner, [&workspace] { workspace.stepOccurrence(-1); });
    actions.handle(Command::NextOccurrence, &owner, [&workspace] { workspace.stepOccurrence(+1); });

    actions[Command::DarkTheme]->setChecked(context.theme.isDark());
    QObject::connect(actions[Command::DarkTheme], &QAction::toggled, &owner,
                     [&context](bool dark) { context.theme.setDark(dark); });

    const auto update = [&context] { updateEnabled(context); };
    for (const auto signal : {&Workspace::seriesChanged, &Workspace::selectionChanged}) {
        QObject::connect(&workspace, signal, &owner, update);
    }
    QObject::connect(&workspace, &Workspace::listChanged, &owner, update);
    QObject::connect(&view, &ViewRange::changed, &owner, update);
    update();
}

} // namespace refrain::ui

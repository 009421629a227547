#include "ui/shell/ViewCommands.h"

#include "ui/context/AppContext.h"

namespace refrain::ui {
namespace {

constexpr double zoomStep = 2;
constexpr double panShare = 0.2;

void selectNext(Workspace& workspace, FindingKind kind) {
    const Findings& findings = *workspace.findings();
    const auto count = static_cast<int>(kind == FindingKind::Motif ? findings.motifs.size() : findings.discords.size());
    const std::optional<Selection> current = workspace.selection();
    workspace.select(Selection{kind, current && current->kind == kind ? (current->rank + 1) % count : 0});
}

void updateEnabled(const AppContext& context) {
    const Workspace& workspace = context.workspace;
    const Findings* findings = workspace.findings().get();
    for (const Command command :
         {Command::ZoomIn, Command::ZoomOut, Command::ZoomAll, Command::PanLeft, Command::PanRight}) {
        context.actions[command]->setEnabled(workspace.series() != nullptr);
    }
    context.actions[Command::Back]->setEnabled(workspace.view().canGoBack());
    context.actions[Command::NextMotif]->setEnabled(findings != nullptr && !findings->motifs.empty());
    context.actions[Command::NextAnomaly]->setEnabled(findings != nullptr && !findings->discords.empty());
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
    actions.handle(Command::NextMotif, &owner, [&workspace] { selectNext(workspace, FindingKind::Motif); });
    actions.handle(Command::NextAnomaly, &owner, [&workspace] { selectNext(workspace, FindingKind::Anomaly); });
    actions.handle(Command::PreviousOccurrence, &owner, [&workspace] { workspace.stepOccurrence(-1); });
    actions.handle(Command::NextOccurrence, &owner, [&workspace] { workspace.stepOccurrence(+1); });

    actions[Command::DarkTheme]->setChecked(context.theme.isDark());
    QObject::connect(actions[Command::DarkTheme], &QAction::toggled, &owner,
                     [&context](bool dark) { context.theme.setDark(dark); });

    const auto update = [&context] { updateEnabled(context); };
    for (const auto signal : {&Workspace::seriesChanged, &Workspace::findingsChanged, &Workspace::selectionChanged}) {
        QObject::connect(&workspace, signal, &owner, update);
    }
    QObject::connect(&view, &ViewRange::changed, &owner, update);
    update();
}

} // namespace refrain::ui

// Every command is one action with a stable id, shared by menus, buttons and shortcuts.
#pragma once

#include <QAction>

#include <map>

namespace refrain::ui {

class Theme;

enum class Command {
    Open,
    Paste,
    OpenReference,
    ImportOptions,
    Close,
    Quit,
    ExportMotifs,
    ExportAnomalies,
    ExportProfile,
    ExportSeriesPlot,
    ExportProfilePlot,
    ExportSummaryPlot,
    ExportShapePlot,
    Run,
    Stop,
    ProfileOptions,
    RunOnOpening,
    Tune,
    TuneForSeries,
    TuningPanel,
    NextMotif,
    NextAnomaly,
    PreviousOccurrence,
    NextOccurrence,
    ZoomIn,
    ZoomOut,
    ZoomAll,
    PanLeft,
    PanRight,
    Back,
    DarkTheme,
    Messages,
    Shortcuts,
    About,
};

class ActionRegistry : public QObject {
public:
    explicit ActionRegistry(const Theme& theme);

    [[nodiscard]] QAction* operator[](Command command) const { return m_actions.at(command); }

    /// In the order of the menus.
    [[nodiscard]] QList<QAction*> all() const;

    /// Runs `slot` whenever the command is given, for as long as `context` lives.
    template <typename Context, typename Slot>
    void handle(Command command, Context* context, Slot slot) const {
        connect((*this)[command], &QAction::triggered, context, std::move(slot));
    }

private:
    void applyIcons(const Theme& theme);

    std::map<Command, QAction*> m_actions;
};

} // namespace refrain::ui

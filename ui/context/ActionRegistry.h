// Every command is one action with a stable id, shared by menus, buttons and shortcuts.
#pragma once

#include "engine/questions/Question.h"

#include <QAction>

#include <map>

namespace refrain::ui {

class Theme;

enum class Command {
    Open,
    Paste,
    OpenReference,
    OpenPattern,
    ImportOptions,
    SaveProject,
    SaveProjectAs,
    Close,
    Quit,
    ExportMotifs,
    ExportAnomalies,
    ExportProfile,
    ExportAnswer,
    ExportReport,
    ExportSeriesPlot,
    ExportProfilePlot,
    ExportSummaryPlot,
    ExportShapePlot,
    ExportAnswerPlot,
    ExportChannelsPlot,
    Undo,
    Redo,
    EditNote,
    DismissMotif,
    MaskRows,
    MarkNormal,
    MaskOptions,
    ClearMasks,
    ExploreWindows, ///< These twelve are in the order of QuestionKind.
    ExploreSimilar,
    ExploreDiscords,
    ExploreAnomalies,
    ExploreForecast,
    ExploreCompare,
    ExploreRegimes,
    ExploreChain,
    ExploreSnippets,
    ExploreChannels,
    ExploreMissing,
    ExploreNotes,
    CloseExplore,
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

constexpr Command commandFor(QuestionKind kind) {
    return static_cast<Command>(static_cast<int>(Command::ExploreWindows) + static_cast<int>(kind));
}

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

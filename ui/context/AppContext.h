// The parts of the program that have no window of their own. It must outlive the window, whose panels refer to it.
#pragma once

#include "ui/bridge/Exporter.h"
#include "ui/bridge/ProfileRunner.h"
#include "ui/bridge/ProjectLoader.h"
#include "ui/bridge/QuestionRunner.h"
#include "ui/bridge/Recovery.h"
#include "ui/bridge/SeriesLoader.h"
#include "ui/bridge/TuningRunner.h"
#include "ui/context/ActionRegistry.h"
#include "ui/context/Notebook.h"
#include "ui/context/RecentFiles.h"
#include "ui/models/MessageLog.h"
#include "ui/models/Workspace.h"
#include "ui/theme/Theme.h"

namespace refrain::ui {

struct AppContext {
    Theme theme;
    ActionRegistry actions{theme};
    MessageLog log;
    RecentFiles recentFiles;
    Workspace workspace;
    SeriesLoader loader{workspace};
    Workspace reference; ///< Holds the series to compare with, if one is chosen, and nothing else.
    SeriesLoader referenceLoader{reference};
    Workspace pattern; ///< Holds a pattern that was loaded for Find similar.
    SeriesLoader patternLoader{pattern};
    Notebook notebook{workspace};
    QuestionRunner questions{workspace};
    ProjectLoader projectLoader;
    Recovery recovery;
    ProfileRunner runner{workspace, reference};
    TuningRunner tuner;
    Exporter exporter;
};

} // namespace refrain::ui

#pragma once

class QObject;

namespace refrain::ui {

struct AppContext;

/// Opening, showing and closing analyses, and giving them the rows that the analyst points at.
void connectAnalysisCommands(AppContext& context, QObject& owner);

} // namespace refrain::ui

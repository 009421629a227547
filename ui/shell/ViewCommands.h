// Zooming, panning, stepping through the findings, and the choice of theme.
#pragma once

class QObject;

namespace refrain::ui {

struct AppContext;

/// The commands work for as long as `owner` lives.
void connectViewCommands(AppContext& context, QObject& owner);

} // namespace refrain::ui

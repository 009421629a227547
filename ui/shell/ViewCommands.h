// Zooming, panning, marking by keyboard, stepping through the findings, and the choice of theme.
#pragma once

class QWidget;

namespace refrain::ui {

struct AppContext;

/// The commands work for as long as `owner` lives.
void connectViewCommands(AppContext& context, QWidget& owner);

} // namespace refrain::ui

#pragma once

class QWidget;

namespace refrain::ui {

struct AppContext;

/// Reading the current file again, following it, giving it a clock, and joining others to it.
void connectSourceCommands(AppContext& context, QWidget& window);

} // namespace refrain::ui

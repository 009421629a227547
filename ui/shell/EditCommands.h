// Notes, masks, dismissals and the normal range, with undo.
#pragma once

class QWidget;

namespace refrain::ui {

struct AppContext;

void connectEditCommands(AppContext& context, QWidget& window);

} // namespace refrain::ui

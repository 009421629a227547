#pragma once

class QWidget;

namespace refrain::ui {

struct AppContext;

/// Keeping findings as events, importing known ones, and labelling, accepting and rejecting them.
void connectEventCommands(AppContext& context, QWidget& window);

} // namespace refrain::ui

// Opens the tuning panel, which is built when it is first wanted, and starts its sweeps.
#pragma once

class QWidget;

namespace refrain::ui {

struct AppContext;

void connectTuningCommands(AppContext& context, QWidget& window);

} // namespace refrain::ui

// The engine's messages speak of settings in plain words. This adds the flags that stand for them.
#pragma once

#include <string>

namespace refrain::cli {

/// "Set the day order to "month-first" for the other reading. (--day-order month-first)"
std::string withFlagHints(std::string message);

} // namespace refrain::cli

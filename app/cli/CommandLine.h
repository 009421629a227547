// The commands and their flags.
#pragma once

#include <functional>
#include <stop_token>

namespace refrain::cli {

using Command = std::function<void(const std::stop_token&)>;

/// What the arguments ask for, ready to run. Throws InputError when they make no sense.
Command parseCommandLine(int argc, const char* const* argv);

} // namespace refrain::cli

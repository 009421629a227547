// `watch`: a line of JSON for each anomaly, as the rows arrive.
#pragma once

#include "app/cli/ImportFlags.h"
#include "engine/live/Watcher.h"

namespace refrain::cli {

struct WatchCommandOptions {
    ImportFlags input;
    std::string window;
    std::int64_t history = WatchOptions().history;
    bool skipsExisting = false;
};

/// Ends with standard input, or else when it is interrupted.
void runWatch(const WatchCommandOptions& options, const std::stop_token& stop);

} // namespace refrain::cli

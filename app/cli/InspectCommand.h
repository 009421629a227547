// `inspect`: how a file is read.
#pragma once

#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"

#include <stop_token>

namespace refrain::cli {

struct InspectOptions {
    ImportFlags input;
    OutputFlags output;
    int threads = 0;
    std::string choicesFile = {};
};

void runInspect(const InspectOptions& options, const std::stop_token& stop);

} // namespace refrain::cli

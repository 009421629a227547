// `devices`: the processors that can compute a profile.
#pragma once

#include "app/cli/Output.h"

#include <stop_token>

namespace refrain::cli {

struct DevicesOptions {
    bool measure = false;
    int threads = 0;
    OutputFlags output;
};

void runDevices(const DevicesOptions& options, const std::stop_token& stop);

} // namespace refrain::cli

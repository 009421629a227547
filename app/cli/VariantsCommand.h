// `variants`: the kernels that --variant can name.
#pragma once

#include "app/cli/Output.h"

#include <stop_token>

namespace refrain::cli {

struct VariantsOptions {
    OutputFlags output;
};

void runVariants(const VariantsOptions& options, const std::stop_token& stop);

} // namespace refrain::cli

// `profile`: the matrix profile, one row a window.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

namespace refrain::cli {

struct ProfileOptions {
    ImportFlags input;
    std::string against; ///< Series B of an AB join; empty for a self-join.
    std::string againstColumn;
    std::string againstRows;
    std::optional<std::int64_t> window; ///< Absent for a suggested one.
    KindFlags profile;
    ComputeFlags compute;
    OutputFlags output;
};

void runProfile(const ProfileOptions& options, const std::stop_token& stop);

} // namespace refrain::cli

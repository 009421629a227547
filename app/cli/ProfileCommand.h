// `profile`: the matrix profile, one row a window.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"

#include <stop_token>
#include <string>

namespace refrain::cli {

struct ProfileOptions {
    ImportFlags input;
    SecondSeriesFlags against; ///< Series B of an AB join.
    std::string window;
    std::string project; ///< Where to save one; empty for nowhere.
    KindFlags profile;
    ComputeFlags compute;
    OutputFlags output;
};

using ProfileComputer = std::function<ProfileResult(const ProfileRequest&)>;

void runProfile(const ProfileOptions& options, const std::stop_token& stop);

/// Reads and writes as runProfile() does, and leaves the rest to `compute`.
void runProfileWith(const ProfileComputer& compute, const ProfileOptions& options, const std::stop_token& stop);

} // namespace refrain::cli

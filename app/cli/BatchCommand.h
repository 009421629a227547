// `batch`: one table for many files.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"

namespace refrain::cli {

struct BatchOptions {
    std::vector<std::string> paths;
    bool recursive = false;
    ImportFlags input; ///< Without a file.
    std::string window;
    std::vector<std::string> columns;
    bool allColumns = false;
    std::string normalFile;
    bool ranks = false;
    ComputeFlags compute;
    OutputFlags output;
};

/// When a file fails, the rest go on, and this throws once the table is written.
void runBatch(const BatchOptions& options, const std::stop_token& stop);

} // namespace refrain::cli

// Opens a data file.
#pragma once

#include "engine/core/Progress.h"
#include "engine/series/Table.h"

#include <filesystem>
#include <stop_token>

namespace refrain {

/// Whatever is left unset is detected from the file.
struct ImportOptions {
    int threads = 0; ///< 0 uses every core.
};

/// Throws InputError when the file cannot be read or holds no numeric column, and Stopped when asked to stop.
Table readTable(const std::filesystem::path& path, const ImportOptions& options = {},
                const ProgressCallback& onProgress = {}, const std::stop_token& stop = {});

} // namespace refrain

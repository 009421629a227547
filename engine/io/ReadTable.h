// Opens a data file, in any of the formats that docs/using/import.md lists.
//
//     const ImportResult result = importTable(DataSource::fromPath(path), options, onProgress, stop);
//     if (!result.report.questions.empty()) { /* show previewTable(), then import again with the answers */ }
#pragma once

#include "engine/core/Progress.h"
#include "engine/io/DataSource.h"
#include "engine/io/ImportOptions.h"
#include "engine/io/ImportReport.h"
#include "engine/series/Table.h"

#include <filesystem>
#include <stop_token>

namespace refrain {

struct ImportResult {
    Table table;
    ImportReport report;
};

/// Throws InputError when the file cannot be read or holds no numeric column, and Stopped when asked to stop.
/// `onProgress` is called on the calling thread only.
ImportResult importTable(const DataSource& source, const ImportOptions& options = {},
                         const ProgressCallback& onProgress = {}, const std::stop_token& stop = {});

/// The table of importTable(), for a path or for `-`, which is standard input.
Table readTable(const std::filesystem::path& path, const ImportOptions& options = {},
                const ProgressCallback& onProgress = {}, const std::stop_token& stop = {});

} // namespace refrain

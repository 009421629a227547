// The arguments that say which file to read and how, and the reading itself.
#pragma once

#include "engine/io/ReadTable.h"
#include "engine/series/Series.h"

#include <memory>
#include <stop_token>
#include <string>

namespace CLI {
class App;
}

namespace refrain::cli {

struct ImportFlags {
    std::string file;
    std::string column; ///< A name or a position; empty for the first numeric column.
    std::string rows;   ///< "A:B"; empty for every row.
    ImportOptions options;
};

enum class FileArgument { Required, Optional };

/// `flags` must outlive the parsing.
void addImportFlags(CLI::App& command, ImportFlags& flags, FileArgument file = FileArgument::Required);

/// Reads the file, with progress and notices on standard error.
ImportResult importFile(const ImportFlags& flags, int threads, const std::stop_token& stop);

/// The table of importFile().
std::shared_ptr<const Table> loadTable(const ImportFlags& flags, int threads, const std::stop_token& stop);

/// `range` is "A:B", and either end may be left out.
Series sliceRows(const Series& series, std::string_view range);

/// The column and rows that `flags` name.
Series selectSeries(const std::shared_ptr<const Table>& table, const ImportFlags& flags);

inline Series loadSeries(const ImportFlags& flags, int threads, const std::stop_token& stop) {
    return selectSeries(loadTable(flags, threads, stop), flags);
}

} // namespace refrain::cli

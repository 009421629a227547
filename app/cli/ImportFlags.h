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

/// A series to compare with, or to look for.
struct SecondSeriesFlags {
    std::string file; ///< Empty when there is none.
    std::string column;
    std::string rows;
};

enum class FileArgument { Required, Optional, None };

/// `flags` must outlive the parsing.
void addImportFlags(CLI::App& command, ImportFlags& flags, FileArgument file = FileArgument::Required);

/// Reads the file, with progress and notices on standard error.
ImportResult importFile(const ImportFlags& flags, int threads, const std::stop_token& stop);

/// The same, from a source that is already at hand.
ImportResult importFile(const DataSource& source, const ImportFlags& flags, int threads, const std::stop_token& stop);

/// The table of importFile().
std::shared_ptr<const Table> loadTable(const ImportFlags& flags, int threads, const std::stop_token& stop);

/// `range` is "A:B", and either end may be left out.
Series sliceRows(const Series& series, std::string_view range);

/// The column and rows that `flags` name.
Series selectSeries(const std::shared_ptr<const Table>& table, const ImportFlags& flags);

inline Series loadSeries(const ImportFlags& flags, int threads, const std::stop_token& stop) {
    return selectSeries(loadTable(flags, threads, stop), flags);
}

/// A series with what a project needs to find it again.
struct SourcedSeries {
    DataSource origin;
    Series series;
};

SourcedSeries loadSourcedSeries(const ImportFlags& flags, int threads, const std::stop_token& stop);

/// Is read as `first` is. It follows that one's column, unless it has only one series to offer, as a bare pattern does.
SourcedSeries loadSecondSeries(const ImportFlags& first, const SecondSeriesFlags& second, int threads,
                               const std::stop_token& stop);

} // namespace refrain::cli

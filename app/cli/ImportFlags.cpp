#include "app/cli/ImportFlags.h"

#include "app/cli/Console.h"
#include "engine/core/Errors.h"
#include "engine/io/ReadTable.h"

#include <CLI/App.hpp>
#include <fmt/core.h>

#include <charconv>
#include <optional>

namespace refrain::cli {
namespace {

std::optional<std::int64_t> parseRow(std::string_view text, std::int64_t whenEmpty) {
    if (text.empty()) {
        return whenEmpty;
    }
    std::int64_t row = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), row);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(row) : std::nullopt;
}

Series sliceRows(const Series& series, std::string_view range) {
    if (const std::size_t colon = range.find(':'); colon != std::string_view::npos) {
        const auto begin = parseRow(range.substr(0, colon), 0);
        const auto end = parseRow(range.substr(colon + 1), series.size());
        if (begin && end) {
            return series.slice(*begin, *end);
        }
    }
    throw InputError(fmt::format("\"{}\" is not a range of rows. Write it as A:B, such as 1000:5000.", range));
}

} // namespace

void addImportFlags(CLI::App& command, ImportFlags& flags, FileArgument file) {
    command.add_option("FILE", flags.file, "A CSV or text file")
        ->type_name("")
        ->required(file == FileArgument::Required);
    command.add_option("--column", flags.column, "The column to use (default: the first numeric one)")
        ->type_name("NAME|POSITION");
    command.add_option("--rows", flags.rows, "Use rows A up to but not including B; positions then count from A")
        ->type_name("A:B");
}

std::shared_ptr<const Table> loadTable(const ImportFlags& flags, int threads, const std::stop_token& stop) {
    ImportOptions options;
    options.threads = threads;
    auto table = [&] {
        ProgressLine progress("Reading");
        return std::make_shared<const Table>(readTable(flags.file, options, progress.callback(), stop));
    }();
    for (const std::string& notice : table->notices) {
        printNotice(notice);
    }
    return table;
}

Series selectSeries(const std::shared_ptr<const Table>& table, const ImportFlags& flags) {
    const Series whole(table, table->findColumn(flags.column));
    return flags.rows.empty() ? whole : sliceRows(whole, flags.rows);
}

} // namespace refrain::cli

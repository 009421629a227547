// A libFuzzer target: any bytes give either an InputError or a consistent table, however the work is divided.
#include "engine/core/Errors.h"
#include "engine/io/OptionNames.h"
#include "engine/io/Preview.h"
#include "engine/io/ReadTable.h"
#include "engine/io/cells/Text.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>

namespace {

using namespace refrain;

void require(bool holds, const char* what) {
    if (!holds) {
        throw std::logic_error(what);
    }
}

/// Taken from the input's length, so that any sample file is a seed as it is.
ImportOptions optionsFor(std::size_t size) {
    ImportOptions options;
    options.threads = 1;
    options.limits = {.lineBytes = 2000, .columns = 50, .decompressedBytes = 100'000, .memoryBytes = 10'000'000};
    options.lenient = size % 5 == 1;
    options.gaps.handling = static_cast<GapHandling>(size % 3);
    if (size % 7 == 1) {
        options.timeColumns = std::vector<std::string>(1, "0");
        options.timeFormat = static_cast<TimeFormat>(size / 7 % timeFormatNames.size());
    }
    if (size % 11 == 1) {
        options.header = size % 2 == 0;
        options.unitRows = size / 11 % 3;
    }
    if (size % 13 == 1) {
        options.skipRows = size / 13 % 4;
    }
    return options;
}

void checkConsistent(const Table& table) {
    const auto rows = static_cast<std::size_t>(table.rows);
    for (const Column& column : table.columns) {
        require(column.values.size() == (column.role == ColumnRole::Numeric ? rows : 0), "a column's length");
        require(io::isUtf8(column.name), "a name's encoding");
    }
    require(table.time.nanoseconds.size() == (table.time.hasTimestamps() ? rows : 0), "the timestamps' length");
    require(table.time.elapsed.size() == (table.time.kind == TimeKind::Elapsed ? rows : 0), "the times' length");
    require(table.sourceRows.empty() || table.sourceRows.size() == rows, "the source rows' length");
    require(std::ranges::all_of(table.notices, io::isUtf8), "a notice's encoding");
    for (const Gap& gap : table.gaps) {
        require(gap.rowBefore >= 0 && gap.rowBefore < gap.rowAfter && gap.rowAfter < table.rows, "a gap's ends");
    }
}

std::optional<Table> tryImport(const DataSource& source, const ImportOptions& options) {
    try {
        Table table = importTable(source, options).table;
        checkConsistent(table);
        return table;
    } catch (const InputError& error) {
        require(io::isUtf8(error.what()), "an error's encoding");
        return std::nullopt;
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto source = DataSource::fromMemory({reinterpret_cast<const char*>(data), size});
    ImportOptions options = optionsFor(size);
    if (size % 4 == 0) {
        checkConsistent(previewTable(source, options).table);
        return 0;
    }
    const std::optional<Table> whole = tryImport(source, options);
    options.chunkBytes = 1 + size % 37;
    options.missingSpellings = {"a spelling that no input has, and that turns the fast path off"};
    const std::optional<Table> chunked = tryImport(source, options);
    if (whole && chunked) {
        const auto sameValues = [](const Column& a, const Column& b) {
            return std::ranges::equal(a.values, b.values,
                                      [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
        };
        require(std::ranges::equal(whole->columns, chunked->columns, sameValues), "the values in small chunks");
        require(whole->time.nanoseconds == chunked->time.nanoseconds && whole->time.elapsed == chunked->time.elapsed,
                "the times in small chunks");
    }
    return 0;
}

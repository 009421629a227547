// Writes a table of millions of rows as CSV. The table has size(), row(number), and visit(row, cells), which names and
// fills the columns.
#pragma once

#include "engine/core/Errors.h"
#include "engine/io/write/CsvText.h"
#include "engine/profile/Task.h"
#include "engine/series/Series.h"

#include <fmt/compile.h>

#include <cmath>
#include <cstdint>
#include <ostream>
#include <stop_token>
#include <string>
#include <string_view>

namespace refrain {

/// Whether `source_row` would say more than `position`.
inline bool hasOtherSourceRows(const Series& series) {
    for (std::int64_t position = 0; position < series.size(); ++position) {
        if (series.sourceRow(position) != position) {
            return true;
        }
    }
    return false;
}

struct CsvHeader {
    std::string text;

    void integer(std::string_view name, std::int64_t /*value*/) { text.append(csvTextCell(name)).push_back(','); }
    void number(std::string_view name, double /*value*/) { integer(name, 0); }
    void time(std::string_view name, const Series& /*series*/, std::int64_t /*position*/) { integer(name, 0); }
};

/// Each cell ends with a comma, the last of which the caller replaces.
struct CsvCells {
    fmt::memory_buffer text;

    void integer(std::string_view /*name*/, std::int64_t value) {
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{},"), value);
    }
    void number(std::string_view /*name*/, auto value) {
        // A NaN may carry a sign, which would be printed.
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{},"), std::isnan(value) ? std::abs(value) : value);
    }
    void time(std::string_view /*name*/, const Series& series, std::int64_t position) {
        text.append(position == noNeighbour ? std::string() : series.timeText(position));
        text.push_back(',');
    }
};

template <typename Rows>
void writeCsvRows(std::ostream& out, const Rows& table, bool approximate, const std::stop_token& stop) {
    constexpr std::size_t bytesPerWrite = 1 << 16;
    CsvHeader header;
    table.visit(decltype(table.row(0))(), header);
    header.text.pop_back();
    out << header.text << csvHeaderEnd(approximate);

    CsvCells cells;
    for (std::int64_t row = 0; row < table.size() && out; ++row) {
        throwIfStopped(stop);
        table.visit(table.row(row), cells);
        cells.text.resize(cells.text.size() - 1);
        cells.text.append(csvRowEnd(approximate));
        if (cells.text.size() >= bytesPerWrite || row + 1 == table.size()) {
            out.write(cells.text.data(), static_cast<std::streamsize>(cells.text.size()));
            cells.text.clear();
        }
    }
}

} // namespace refrain

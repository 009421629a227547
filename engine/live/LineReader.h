// The one parser of text that is still being written. Each line is parsed once, with the guesses that a whole
// file gets.
#pragma once

#include "engine/io/ImportOptions.h"
#include "engine/io/read/detect/Layout.h"
#include "engine/io/read/parse/Labels.h"
#include "engine/series/Table.h"

#include <string_view>

namespace refrain {

class LineReader {
public:
    /// Guesses the layout from the `opening` lines, and reads them. Throws InputError.
    LineReader(std::string_view opening, const ImportOptions& options, bool readsIds = false);

    /// Takes whole lines. One that cannot be read is passed over, with a notice among those of the rows.
    void add(std::string_view lines);

    /// In file order. The caller may take out the notices, and the rows that it no longer needs.
    [[nodiscard]] Table& rows() { return m_rows; }
    /// With `readsIds`, the series of each row of a long table, and otherwise none. The caller may take out the codes.
    [[nodiscard]] io::Labels& ids() { return m_ids; }
    [[nodiscard]] std::int64_t badLines() const { return m_badLines; }

private:
    ImportOptions m_options;
    io::Layout m_layout;
    Table m_rows;
    io::Labels m_ids;
    std::int64_t m_line = 1;
    std::int64_t m_badLines = 0;
    std::int64_t m_skippedRows = 0;
};

} // namespace refrain

// The start of a file as the reader understands it, for showing while the user adjusts the options.
#pragma once

#include "engine/io/DataSource.h"
#include "engine/io/ImportOptions.h"
#include "engine/io/ImportReport.h"
#include "engine/series/Table.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace refrain {

struct PreviewCell {
    std::string text;        ///< As written in the file, without quotes, in UTF-8.
    bool unreadable = false; ///< Not the number or time that its column holds.
};

struct PreviewRow {
    std::int64_t line = 0;          ///< In the file, counted from 1; 0 for a NumPy file.
    std::vector<PreviewCell> cells; ///< One for each of the table's columns.

    /// Where the preview's table has this row's values and time; -1 when the row as a whole cannot be read.
    std::int64_t tableRow = -1;
};

struct Preview {
    /// Column names, roles and units, and the values and times of the first few thousand rows (enough for
    /// sparklines), in file order. Unreadable numbers are NaN. It may have no rows and no columns.
    Table table;
    std::vector<PreviewRow> rows;   ///< The first data rows.
    std::vector<std::string> lines; ///< The first lines of the file as they are, titles and header included.

    /// Guesses and questions as far as the start of the file shows. Later rows may settle or raise a question.
    ImportReport report;
    bool wholeFile = false; ///< The preview saw every row.
    std::string error;      ///< Why importTable() would fail, if the start of the file shows it; otherwise empty.
};

/// Reads only the start of a file that streams, so it takes the same few tens of milliseconds at any size. Bad input
/// does not throw: `error` is set, and the rest is filled in as far as possible. `rows` bounds `rows` and `lines`.
Preview previewTable(const DataSource& source, const ImportOptions& options = {}, std::size_t rows = 100);

} // namespace refrain

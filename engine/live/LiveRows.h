// Detail: turns lines that arrive bit by bit into prepared rows, with the guesses that a whole file gets.
#pragma once

#include "engine/io/ImportOptions.h"
#include "engine/io/detect/Detect.h"
#include "engine/series/Table.h"

#include <memory>

namespace refrain {

class LiveRows {
public:
    /// `column` is as Table::findColumn() takes it. Throws InputError for options that need the whole series.
    LiveRows(const ImportOptions& options, std::string column, std::vector<std::string> steps);

    /// The next rows, in file order, as a table of the one column with its times. It has none until there are lines
    /// enough to guess from, or `isLast`. A line that cannot be read is passed over with a notice. Throws InputError.
    Table add(std::string_view lines, bool isLast = false);

private:
    void guessLayout();
    void parseLines(std::string_view lines, std::vector<std::string>& notices);
    Table preparedRows(bool isLast);

    ImportOptions m_options;
    std::string m_column;
    std::vector<std::string> m_steps;
    std::string m_opening; ///< The lines from before the layout was guessed.
    std::optional<io::Layout> m_layout;
    std::int64_t m_line = 1;
    std::int64_t m_badLines = 0;
    Table m_held;                ///< The rows that the steps still need.
    std::int64_t m_heldFrom = 0; ///< The number of its first row.
    std::int64_t m_given = 0;
    std::optional<std::int64_t> m_reach;
};

} // namespace refrain

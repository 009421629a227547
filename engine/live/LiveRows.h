// The prepared rows of an endless stream, of which only the last few are kept.
#pragma once

#include "engine/io/read/formats/JsonLines.h"
#include "engine/live/LineReader.h"

#include <optional>

namespace refrain {

struct LiveColumns {
    std::vector<std::string> names = {}; ///< As Table::findColumn() takes them. Empty for the default column.
    bool all = false;
};

class LiveRows {
public:
    /// The next rows of one series, in file order, with the chosen columns. The source rows count those of all series.
    struct Part {
        std::size_t series = 0; ///< From 0, in order of appearance. Only a long table has more than one.
        Table rows;
    };

    /// Throws InputError for options that need the whole series.
    LiveRows(const ImportOptions& options, LiveColumns columns, std::vector<std::string> steps);

    /// Takes whole lines of a table or of JSON Lines. Gives nothing until there are lines enough to guess from, or
    /// `isLast`. A line that cannot be read is passed over with a notice. Throws InputError.
    std::vector<Part> add(std::string_view lines, bool isLast = false);

    std::vector<Message> takeNotices();

private:
    /// The rows of one series that the steps still need.
    struct Held {
        Table rows;
        std::int64_t first = 0; ///< The number of the first of them.
        std::int64_t given = 0;
    };

    void open(bool isLast);
    void shareOutRows();
    Table preparedRows(std::size_t series, bool isLast);
    [[nodiscard]] std::vector<Column> chosenColumns(const Table& table, const std::string& id) const;

    ImportOptions m_options;
    LiveColumns m_columns;
    std::vector<std::string> m_steps;
    std::string m_opening; ///< The lines from before the layout was guessed.
    std::int64_t m_linesWanted;
    std::optional<io::JsonLines> m_json;
    std::optional<LineReader> m_reader;
    std::vector<Held> m_series;
    std::int64_t m_rowsRead = 0;
    std::optional<std::int64_t> m_reach;
};

} // namespace refrain

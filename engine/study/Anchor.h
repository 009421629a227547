// Remembers a stretch of a table well enough to find it again when the file is read another way, or has changed.
#pragma once

#include "engine/algorithms/Task.h"
#include "engine/series/Series.h"

namespace refrain {

struct Anchor {
    RowRange rows;                    ///< Of the table in which it was made.
    std::int64_t firstSourceRow = -1; ///< The file's own rows at its two ends; -1 where one is not known.
    std::int64_t lastSourceRow = -1;
    TimeAxis ends = {};               ///< The times of its first and last row.
    std::string column = {};          ///< A column, and its first few values from the start of the stretch.
    std::vector<double> opening = {}; ///< Empty when only `rows` is known.
};

/// `rows` count from the start of the table, and lie within it.
Anchor anchorAt(const Table& table, std::size_t column, RowRange rows);

/// Finds stretches in one table: by their times, by the file's rows or by their values, whichever the values bear out.
class AnchorFinder {
public:
    /// `table` must outlive the finder.
    explicit AnchorFinder(const Table& table) : m_table(table) {}

    /// What is left of the stretch. Absent when the table has none of it.
    std::optional<RowRange> find(const Anchor& anchor);

private:
    [[nodiscard]] bool sharesClock(const Anchor& anchor) const;
    [[nodiscard]] bool isInTimeOrder();
    [[nodiscard]] std::optional<RowRange> from(std::int64_t begin, std::int64_t length) const;
    [[nodiscard]] std::optional<RowRange> byTime(const Anchor& anchor) const;
    [[nodiscard]] std::optional<RowRange> bySourceRow(const Anchor& anchor) const;

    const Table& m_table;
    std::optional<bool> m_inTimeOrder;
};

} // namespace refrain

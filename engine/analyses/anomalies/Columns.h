// One score and one list from those of several columns.
#pragma once

#include "engine/analyses/anomalies/Entries.h"

#include <memory>

namespace refrain::anomalies {

/// A column, or what is left of one beside those that it follows.
struct Origin {
    std::size_t column = 0;            ///< Its place among the search's.
    std::vector<std::size_t> partners; ///< Empty but for a relation.
    std::shared_ptr<const ColumnEntries> found;
    double weight = 1;
};

struct Part {
    const Origin* origin = nullptr;
    const ColumnEntry* entry = nullptr;
};

struct Incident {
    RowRange rows;
    double score = 0;
    std::vector<Part> parts; ///< The strongest first, and one for each column.
};

struct Combined {
    std::vector<double> scores;
    std::vector<Incident> incidents; ///< The highest first.
};

/// Borrows `origins`, each of which has scores for so many `rows`.
Combined acrossColumns(std::span<const Origin> origins, std::int64_t rows);

} // namespace refrain::anomalies

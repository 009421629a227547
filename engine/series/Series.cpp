#include "engine/series/Series.h"

#include "engine/core/Errors.h"

#include <fmt/core.h>

#include <utility>

namespace refrain {

Series::Series(std::shared_ptr<const Table> table, std::size_t column)
    : m_table(std::move(table)), m_column(column), m_size(m_table->rows) {
    if (column >= m_table->columns.size() || m_table->columns[column].role != ColumnRole::Numeric) {
        throw InputError(fmt::format("The column at position {} is not numeric. Choose a numeric column.", column));
    }
}

Series Series::slice(std::int64_t begin, std::int64_t end) const {
    if (begin < 0 || begin >= end || end > m_size) {
        throw InputError(fmt::format("Rows {}:{} are not a range of this series. Choose a start and a greater end "
                                     "within 0:{}.",
                                     begin, end, m_size));
    }
    Series part = *this;
    part.m_firstRow += begin;
    part.m_size = end - begin;
    return part;
}

std::span<const double> Series::values() const {
    return std::span(m_table->columns[m_column].values)
        .subspan(static_cast<std::size_t>(m_firstRow), static_cast<std::size_t>(m_size));
}

} // namespace refrain

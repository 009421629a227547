#include "engine/series/Series.h"

#include "engine/core/Errors.h"

#include <fmt/format.h>

#include <algorithm>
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

Series Series::withColumn(std::size_t column) const {
    Series other(m_table, column);
    other.m_firstRow = m_firstRow;
    other.m_size = m_size;
    return other;
}

std::span<const double> Series::values() const {
    return std::span(m_table->columns[m_column].values)
        .subspan(static_cast<std::size_t>(m_firstRow), static_cast<std::size_t>(m_size));
}

Series counterpartOf(const Series& series, const Series& other) {
    const std::string& name = series.table().columns[series.column()].name;
    const std::vector<Column>& columns = other.table().columns;
    const auto namesake = std::ranges::find_if(columns, [&](const Column& column) {
        return !name.empty() && column.name == name && column.role == ColumnRole::Numeric;
    });
    return namesake == columns.end() ? other : other.withColumn(namesake - columns.begin());
}

} // namespace refrain

// One numeric column of a table, or a range of its rows. Cheap to copy, and safe to hand to another thread.
#pragma once

#include "engine/series/Table.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace refrain {

class Series {
public:
    Series(std::shared_ptr<const Table> table, std::size_t column);

    /// Rows `begin` up to but not including `end`; positions then count from `begin`. Throws InputError.
    [[nodiscard]] Series slice(std::int64_t begin, std::int64_t end) const;

    /// Another column over the same rows. Throws InputError unless it is numeric.
    [[nodiscard]] Series withColumn(std::size_t column) const;

    [[nodiscard]] const Table& table() const { return *m_table; }
    [[nodiscard]] const std::shared_ptr<const Table>& sharedTable() const { return m_table; }
    [[nodiscard]] std::size_t column() const { return m_column; }
    [[nodiscard]] std::int64_t firstRow() const { return m_firstRow; }
    [[nodiscard]] std::int64_t size() const { return m_size; }
    [[nodiscard]] std::span<const double> values() const;
    [[nodiscard]] std::string name() const { return m_table->label(m_column); }
    [[nodiscard]] std::string timeText(std::int64_t position) const {
        return m_table->time.text(m_firstRow + position);
    }
    [[nodiscard]] std::int64_t sourceRow(std::int64_t position) const {
        return m_table->sourceRow(m_firstRow + position);
    }

private:
    std::shared_ptr<const Table> m_table;
    std::size_t m_column;
    std::int64_t m_firstRow = 0;
    std::int64_t m_size;
};

/// `other`, or the numeric column of its table that has the name of `series`.
Series counterpartOf(const Series& series, const Series& other);

} // namespace refrain

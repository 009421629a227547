// What the import tests share.
#pragma once

#include "engine/core/Errors.h"
#include "engine/io/ReadTable.h"

#include <QString>

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <string>
#include <utility>

namespace refrain::test {

inline ImportResult importText(std::string text, const ImportOptions& options = {}) {
    return importTable(DataSource::fromMemory(std::move(text)), options);
}

/// Options that must not change a reading: tiny chunks, and an unused spelling, which turns the fast path off.
inline std::array<ImportOptions, 3> equivalentOptions() {
    std::array<ImportOptions, 3> options;
    options[1].chunkBytes = 1;
    options[2].missingSpellings = {"unused"};
    return options;
}

/// "time@,label#,note$,value | 2024-01-31 1.5 | …": the columns, marked by role, then each row's time and numbers.
inline QString digest(const Table& table) {
    std::string text;
    for (const Column& column : table.columns) {
        text += (&column == table.columns.data() ? "" : ",") + column.name +
                (column.role == ColumnRole::Time        ? "@"
                 : column.role == ColumnRole::RowLabels ? "#"
                 : column.role == ColumnRole::Text      ? "$"
                                                        : "");
    }
    for (std::int64_t row = 0; row < table.rows; ++row) {
        const std::string time = table.time.text(row);
        text += time.empty() ? " |" : " | " + time.substr(0, time.size() - (time.ends_with("T00:00:00") ? 9 : 0));
        for (const Column& column : table.columns) {
            text += column.values.empty() ? "" : fmt::format(" {}", column.values[static_cast<std::size_t>(row)]);
        }
    }
    return QString::fromStdString(text);
}

inline QString noticesOf(const Table& table) {
    std::string text;
    for (const std::string& notice : table.notices) {
        text += notice + '\n';
    }
    return QString::fromStdString(text);
}

/// The message of the InputError that `work` throws, or "accepted".
template <typename Work>
QString refusal(const Work& work) {
    try {
        work();
    } catch (const InputError& error) {
        return QString::fromUtf8(error.what());
    }
    return QStringLiteral("accepted");
}

inline std::string gzipped(std::string bytes) {
    z_stream zlib{};
    deflateInit2(&zlib, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&zlib, static_cast<uLong>(bytes.size())), '\0');
    zlib.next_in = reinterpret_cast<Bytef*>(bytes.data());
    zlib.avail_in = static_cast<uInt>(bytes.size());
    zlib.next_out = reinterpret_cast<Bytef*>(packed.data());
    zlib.avail_out = static_cast<uInt>(packed.size());
    deflate(&zlib, Z_FINISH);
    packed.resize(zlib.total_out);
    deflateEnd(&zlib);
    return packed;
}

} // namespace refrain::test

#define REFRAIN_VERIFY_CONTAINS(text, part)                                                                            \
    do {                                                                                                               \
        const QString& whole = (text);                                                                                 \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                                             \
    } while (false)

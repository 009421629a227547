// A file and how it is read, and a series within it.
#pragma once

#include "engine/algorithms/Task.h"
#include "engine/io/DataSource.h"
#include "engine/io/ImportOptions.h"
#include "engine/series/Series.h"
#include <span>

namespace refrain {

using SourceId = std::uint64_t;

/// One of `path`, `pasted` and `sample` is set. A file that was followed across a rotation has its text in `pasted`
/// too.
struct Source {
    SourceId id = 0; ///< Given by the study.
    std::filesystem::path path = {};
    std::shared_ptr<const std::string> pasted = {};
    std::string sample = {};
    ImportOptions options = {};
    std::shared_ptr<const Table> table = {};              ///< Null until it is read, and when it cannot be.
    std::optional<std::uint32_t> checksum = std::nullopt; ///< Of the table. It is worked out when the study is saved.
    std::vector<std::filesystem::path> joined = {};       ///< Further files, which follow it end to end.
    std::vector<std::string> steps = {};                  ///< Of prepareTable(). `table` has taken them.

    /// Absent for a sample, and for a table that is no file.
    [[nodiscard]] std::optional<DataSource> data() const;

    [[nodiscard]] std::string name() const;
    [[nodiscard]] bool isSameFileAs(const Source& other) const;

    bool operator==(const Source&) const = default;
};

/// A source whose table has been read from `data` with `options`.
Source sourceOf(const DataSource& data, const ImportOptions& options, std::shared_ptr<const Table> table);

/// For a table that is only at hand through `series`, and that is no file. The source shares the table.
Source sourceOf(const Series& series);

/// `first` with the further files after it, which are read with the same options. Throws InputError and Stopped.
Table withJoinedFiles(Table first, std::span<const std::filesystem::path> files, ImportOptions options,
                      const std::stop_token& stop = {});

/// The source, which has been read, with these steps in place of its own. Throws InputError and Stopped.
Source withSteps(Source source, std::vector<std::string> steps, const std::stop_token& stop = {});

/// Of the numbers and times as they were read, so that saving the same data another way is no change.
std::uint32_t checksumOf(const Table& table);

struct SeriesDef {
    SourceId source = 0;
    std::size_t column = 0;
    std::string columnName = {};                 ///< Finds the column again when the file has changed.
    std::optional<RowRange> rows = std::nullopt; ///< Absent for all.

    bool operator==(const SeriesDef&) const = default;
};

/// `series` is of that source's table.
SeriesDef defOf(SourceId source, const Series& series);

} // namespace refrain

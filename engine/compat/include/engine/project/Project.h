// The work on one series, as a project of version 1 holds it. Study has taken its place.
#pragma once

#include "engine/algorithms/Readout.h"
#include "engine/io/DataSource.h"
#include "engine/project/ProjectFormat.h"
#include "engine/questions/Ask.h"

#include <filesystem>
#include <memory>

namespace refrain {

struct Study;

/// One of `path`, `pasted` and `sample` is set.
struct ProjectSource {
    std::filesystem::path path = {};
    std::string pasted = {};
    std::string sample = {};
    ImportOptions options = {};
    std::size_t column = 0;
    std::string columnName = {};
    std::optional<RowRange> rows = std::nullopt;
    std::uint32_t checksum = 0; ///< From checksumOf().
};

/// What the analyst has said, and can take back.
struct Annotations {
    std::vector<Note> notes;
    FindingOptions picking = {.top = 5};
    std::optional<RowRange> normal = std::nullopt;

    bool operator==(const Annotations&) const = default;
};

struct Project {
    ProjectSource source;
    std::optional<ProjectSource> reference; ///< The second series, if there is one.
    std::int64_t window = 0;
    Readout readout = Readout::Distance;
    Annotations annotations;
    std::shared_ptr<const ProfileResult> profile; ///< May be null.
    std::vector<std::shared_ptr<const Answer>> answers;
    /// The whole of a project of a later version, so that writing this part of it back loses none of the rest.
    std::shared_ptr<const Study> study = {};
};

inline constexpr std::uint32_t projectFormatVersion = 1;

/// Of the numbers and times as they were read, so that saving the same data another way is no change.
std::uint32_t checksumOf(const Table& table);

/// `origin` is null for a sample. Reads the whole table.
ProjectSource describeSource(const Series& series, const DataSource* origin, const ImportOptions& options);

/// `path` is where the project will lie: sources are also remembered relative to it.
void writeProject(std::ostream& out, const Project& project, const std::filesystem::path& path);

/// Looks for each source where it was, then relative to the project, then beside it. Throws InputError for a file that
/// is no project, is damaged or comes from a later version.
Project readProject(const std::filesystem::path& path, std::vector<std::string>* notices = nullptr);

} // namespace refrain

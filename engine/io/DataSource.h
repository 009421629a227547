// Where a table's bytes come from. Cheap to copy, safe to hand to another thread, and readable many times.
#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>

namespace refrain {

class DataSource {
public:
    /// A file, which is not opened yet. The path `-` is standard input; that and a pipe can be read only once, so
    /// they are taken into memory here, which may throw InputError or Stopped.
    static DataSource fromPath(const std::filesystem::path& path, const std::stop_token& stop = {});

    /// Bytes in memory, such as cells pasted from a spreadsheet.
    static DataSource fromMemory(std::string bytes, std::string name = "Pasted data");

    [[nodiscard]] const std::string& name() const { return m_name; }           ///< UTF-8, without the folder.
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; } ///< Empty for bytes in memory.
    [[nodiscard]] const std::shared_ptr<const std::string>& bytes() const { return m_bytes; } ///< Null for a file.

private:
    DataSource() = default;

    std::string m_name;
    std::filesystem::path m_path;
    std::shared_ptr<const std::string> m_bytes;
};

} // namespace refrain

// Where a table's bytes come from. Cheap to copy, safe to hand to another thread, and readable many times.
#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>

namespace refrain {

namespace io {
struct Derivation;
}

class DataSource {
public:
    /// A file, which is not opened yet. The path `-` is standard input; that and a pipe can be read only once, so
    /// they are taken into memory here, which may throw InputError or Stopped.
    static DataSource fromPath(const std::filesystem::path& path, const std::stop_token& stop = {});

    /// Bytes in memory, such as cells pasted from a spreadsheet.
    static DataSource fromMemory(std::string bytes, std::string name = "Pasted data");

    /// For the reader's own use, as is derivation().
    static DataSource derived(io::Derivation derivation, std::string name);
    [[nodiscard]] const io::Derivation* derivation() const { return m_derivation.get(); }

    [[nodiscard]] const std::string& name() const { return m_name; }           ///< UTF-8, without the folder.
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; } ///< Empty for bytes in memory.
    [[nodiscard]] const std::shared_ptr<const std::string>& bytes() const { return m_bytes; } ///< Null for a file.

private:
    DataSource() = default;

    std::string m_name;
    std::filesystem::path m_path;
    std::shared_ptr<const std::string> m_bytes;
    std::shared_ptr<const io::Derivation> m_derivation;
};

} // namespace refrain

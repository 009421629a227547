// The lines that another program adds to a file, each given once and only when it is complete.
//
//     FileTail tail(path);
//     for (;;) { handle(tail.take().text); wait(); }
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

namespace refrain {

class FileTail {
public:
    struct Lines {
        std::string text;       ///< Whole lines. Empty when there is nothing new.
        bool restarted = false; ///< The file was truncated or replaced before them, and no longer has the earlier ones.
    };

    /// Starts at the file's beginning. Throws InputError when it cannot be opened.
    explicit FileTail(std::filesystem::path path);

    /// About a megabyte at most. A file that was moved away is read to its end before its successor, and one that is
    /// absent for a while is waited for.
    Lines take();

private:
    [[nodiscard]] bool endsAsRead(std::ifstream& file) const;
    /// Where to go on in a file that does not end as what was read. Absent while it is only a part of that.
    [[nodiscard]] std::optional<std::int64_t> resumption(std::ifstream& file) const;
    std::string readOn();

    std::filesystem::path m_path;
    std::ifstream m_file;
    std::int64_t m_offset = 0;
    std::string m_recent;  ///< The last bytes before the offset, by which the file is known again.
    std::string m_pending; ///< A line that has no end yet.
};

/// Moves the whole lines out of `bytes`. Throws InputError when they grow too long to be a line of text.
std::string takeWholeLines(std::string& bytes);

} // namespace refrain

#include "engine/batch/DataFiles.h"

#include "engine/core/Paths.h"
#include "engine/io/DataEndings.h"
#include "engine/io/cells/Text.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain {
namespace {

namespace fs = std::filesystem;

void addFolder(const fs::path& folder, bool recursive, DataFiles& found) {
    std::error_code error;
    std::vector<fs::path> entries;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
        if (!utf8Of(entry->path().filename()).starts_with('.')) {
            entries.push_back(entry->path());
        }
    }
    if (error) {
        found.files.push_back(folder);
    }
    std::ranges::sort(entries);
    int passedOver = 0;
    for (const fs::path& entry : entries) {
        const fs::file_status status = fs::status(entry, error);
        // Links to folders may lead in circles, and a pipe would never end.
        if (fs::is_directory(status) && recursive && !fs::is_symlink(entry, error)) {
            addFolder(entry, recursive, found);
        } else if (!fs::is_directory(status) && !fs::is_other(status) && hasDataEnding(io::lowerCase(utf8Of(entry)))) {
            found.files.push_back(entry);
        } else {
            ++passedOver;
        }
    }
    if (passedOver > 0) {
        found.notices.push_back(fmt::format("Passed over in \"{}\", as not data files by their names or kinds: {}.",
                                            utf8Of(folder), passedOver));
    }
}

} // namespace

DataFiles findDataFiles(std::span<const fs::path> paths, bool recursive) {
    DataFiles found;
    for (const fs::path& path : paths) {
        std::error_code ignored;
        fs::is_directory(path, ignored) ? addFolder(path, recursive, found) : found.files.push_back(path);
    }
    return found;
}

} // namespace refrain

// JSON Lines that are still being written, as lines of CSV.
#pragma once

#include "engine/io/ImportOptions.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace refrain::io {

struct JsonLines {
    std::string header;    ///< The names of the opening records, as a line. Empty for records that are lists.
    ImportOptions options; ///< The user's, with what the translation settles.
    /// A line for each line. One that is not JSON gives one that is no row.
    std::function<std::string(std::string_view lines)> translate;
};

/// Absent for text that is not JSON. Throws InputError for JSON that does not have a record on each line.
std::optional<JsonLines> jsonLinesOf(std::string_view opening, const ImportOptions& options);

} // namespace refrain::io

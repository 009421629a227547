#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace refrain::cli {

using TextRow = std::vector<std::string>;

/// Writes rows of equal length, the heading first, in aligned columns. A column with only a heading is left out.
void writeTextTable(std::ostream& out, const std::vector<TextRow>& rows);

} // namespace refrain::cli

// Detail: a small table as text, for files that are lists and not series.
#pragma once

#include "engine/io/DataSource.h"

#include <string>
#include <vector>

namespace refrain::io {

struct TextLine {
    std::int64_t line = 0;
    std::vector<std::string> cells;
};

/// Every line that is not blank, from any container, encoding and separator that a series may have. Throws InputError.
std::vector<TextLine> readCells(const DataSource& source);

} // namespace refrain::io

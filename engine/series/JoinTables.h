// Several files as one series, end to end.
#pragma once

#include "engine/series/Table.h"

#include <span>

namespace refrain {

/// In the order given, with the columns of the first. The others' columns are found by name, and are missing where a
/// file lacks them. Times stay if they follow one another. Throws InputError for a file that shares no column.
Table joinTables(std::span<const Table> tables);

} // namespace refrain

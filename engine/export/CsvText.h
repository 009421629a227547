#pragma once

#include <string>
#include <string_view>

namespace refrain {

/// Text from the user's file as a CSV cell: quoted where needed, and with an apostrophe before anything that a
/// spreadsheet would run as a formula. Not for numbers, whose minus sign must stay as it is.
std::string csvTextCell(std::string_view text);

} // namespace refrain

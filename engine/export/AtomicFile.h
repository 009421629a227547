#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace refrain {

/// Replaces `target` only once `write` has returned and everything is on disk. On any failure the old file is
/// untouched, no temporary is left, and the exception names the cause.
void writeFileAtomically(const std::filesystem::path& target, const std::function<void(std::ostream&)>& write);

} // namespace refrain

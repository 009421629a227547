// Names of files, and where the user's own are kept.
#pragma once

#include <filesystem>
#include <string>

namespace refrain {

std::string utf8Of(const std::filesystem::path& path);

/// Empty when the environment variable is not set.
std::filesystem::path pathInVariable(const char* name);

/// Refrain's folder among the user's caches. Empty when the user has no home.
std::filesystem::path platformCacheFolder();

} // namespace refrain

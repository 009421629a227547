// Where the tests find their inputs.
#pragma once

#include <filesystem>
#include <optional>

namespace refrain::test {

/// The exit status that CTest lists as a skipped test.
inline constexpr int skippedExitStatus = 77;

/// tests/data, or the folder that REFRAIN_TEST_DATA names.
std::filesystem::path dataFolder();

/// The third-party recordings, which are not in the repository: the folder that REFRAIN_REAL_DATA names, if any.
std::optional<std::filesystem::path> realDataFolder();

} // namespace refrain::test

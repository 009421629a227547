#include "tests/support/TestData.h"

#include <cstdlib>

namespace refrain::test {

std::filesystem::path dataFolder() {
    const char* named = std::getenv("REFRAIN_TEST_DATA");
    return named != nullptr ? named : REFRAIN_SOURCE_DIR "/tests/data";
}

std::optional<std::filesystem::path> realDataFolder() {
    const char* named = std::getenv("REFRAIN_REAL_DATA");
    if (named == nullptr || !std::filesystem::is_directory(named)) {
        return std::nullopt;
    }
    return named;
}

} // namespace refrain::test

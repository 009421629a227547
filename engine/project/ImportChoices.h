// The choices for reading a file, saved for the next one from the same instrument.
#pragma once

#include "engine/io/ImportOptions.h"

#include <filesystem>
#include <iosfwd>

namespace refrain {

/// JSON, with a key for each choice that was made. docs/developing/formats.md describes it.
void writeImportChoices(std::ostream& out, const ImportOptions& options);

/// Throws InputError.
ImportOptions readImportChoices(const std::filesystem::path& path);

} // namespace refrain

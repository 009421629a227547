// The arguments that decide which windows may be ranked.
#pragma once

#include "engine/analysis/Findings.h"
#include "engine/series/Series.h"

#include <string>

namespace refrain::cli {

struct PickingFlags {
    FindingOptions options;
    std::vector<std::string> masked;    ///< Each "A:B".
    std::vector<std::string> dismissed; ///< Each "A:B".

    /// `options` with the ranges added. Throws InputError for a range that is not in the series.
    [[nodiscard]] FindingOptions resolve(const Series& series) const;
};

/// "A:B" in positions of the series.
RowRange parseRange(const Series& series, std::string_view text);

} // namespace refrain::cli

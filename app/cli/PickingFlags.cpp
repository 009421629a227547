#include "app/cli/PickingFlags.h"

#include "app/cli/ImportFlags.h"

namespace refrain::cli {

RowRange parseRange(const Series& series, std::string_view text) {
    const Series part = sliceRows(series, text);
    const std::int64_t begin = part.firstRow() - series.firstRow();
    return {begin, begin + part.size()};
}

FindingOptions PickingFlags::resolve(const Series& series) const {
    FindingOptions resolved = options;
    for (const std::string& range : masked) {
        resolved.mask.ranges.push_back(parseRange(series, range));
    }
    for (const std::string& range : dismissed) {
        resolved.dismissed.push_back(parseRange(series, range));
    }
    return resolved;
}

} // namespace refrain::cli

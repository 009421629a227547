// Results as tables for a terminal.
#pragma once

#include "engine/study/Result.h"

#include <iosfwd>

namespace refrain::cli {

/// In the layout that the result's analysis declares.
void writeResultText(std::ostream& out, const Series& series, const Result& result);

/// Its file, column and rows, and the window of `motifs` unless that is null.
void writeSeriesHeading(std::ostream& out, const Series& series, const Result* motifs);

/// The motifs or the anomalies, under their title.
void writeMainList(std::ostream& out, const Series& series, const Result& list);

} // namespace refrain::cli

// The score of every row as CSV, with timestamps.
#pragma once

#include "engine/study/Result.h"

#include <iosfwd>
#include <stop_token>

namespace refrain {

/// `result` has scores. Throws Stopped when asked to stop.
void writeScores(std::ostream& out, const Series& series, const Result& result, const std::stop_token& stop = {});

} // namespace refrain

#pragma once

#include <functional>
#include <optional>
#include <string>

namespace refrain {

struct Progress {
    double fraction = 0;                    ///< 0 to 1; never decreases within a job.
    std::optional<double> secondsRemaining; ///< Absent until there is enough to estimate from.
};

/// Called on the thread that does the work. May be empty.
using ProgressCallback = std::function<void(const Progress&)>;

/// A sentence for the user, while the work goes on. Called on the thread that does the work. May be empty.
using NoticeCallback = std::function<void(const std::string&)>;

} // namespace refrain

// A window length to start from, for a user who has none in mind.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace refrain {

struct WindowSuggestion {
    std::int64_t window = 0;
    bool isPeriod = false;          ///< The series repeats at this length. Otherwise the window is only a default.
    double strength = 0;            ///< The autocorrelation at a period, at most 1.
    std::int64_t shortest = window; ///< The shortest period that is half as strong. `window` may be several of it.
};

/// The strongest period, by the rule in docs/using/results.md. With none: 100, or n/4 (at least 3) if that is less.
/// Missing values are skipped. A long series is read once at most.
WindowSuggestion suggestWindow(std::span<const double> series);

/// Up to five, that of suggestWindow() first. The others are further periods, such as a day within a week, and those
/// beyond 1000 rows. With no period at all they are a shorter and a longer default. windowDuration() gives each in
/// time.
std::vector<WindowSuggestion> suggestWindows(std::span<const double> series);

} // namespace refrain

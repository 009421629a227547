// Tells, for windows of one length, whether anything in the history is like the newest.
#pragma once

#include "engine/profile/search/DistanceProfile.h"

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

namespace refrain::live {

/// The last values of a stream. Positions count from the stream's start.
struct History {
    std::vector<double> values;
    std::int64_t first = 0;
    std::deque<std::int64_t> bridged = {}; ///< The rows of brief dropouts, whose values lie on a line across them.

    [[nodiscard]] std::int64_t end() const { return first + std::ssize(values); }
    [[nodiscard]] std::span<const double> window(std::int64_t position, std::int64_t length) const {
        return std::span(values).subspan(position - first, length);
    }
};

/// A window that has no like. Distances are taken with each window's mean removed, so that size counts and level does
/// not.
struct NewWindow {
    std::int64_t match = 0; ///< The nearest of all the earlier windows that do not overlap it.
    double distance = 0;    ///< To that one, exactly, without the window's bridged rows.
    double usual = 0;       ///< The distance of an ordinary window.
    double limit = 0;       ///< Beyond this a window is new.
};

class NoveltyTrack {
public:
    /// Learns what is usual from the history so far. `longest` is the longest window of any track.
    NoveltyTrack(const History& history, std::int64_t window, std::int64_t longest);

    [[nodiscard]] std::int64_t window() const { return m_window; }
    /// Takes in the history's newest value. Call it for each.
    void follow(const History& history);
    /// Of the newest window, among those from `oldest` on. The search ends at the first match that is near enough,
    /// which for an ordinary window is usually the first one tried.
    std::optional<NewWindow> judge(const History& history, std::int64_t oldest);

private:
    /// From the newest backwards, until one is within `enough`.
    [[nodiscard]] Neighbour search(const History& history, std::int64_t position, std::int64_t oldest,
                                   double enough) const;
    void learnFrom(const History& history, std::int64_t position);
    [[nodiscard]] double squaresAt(std::int64_t position) const { return m_squares[position - m_first]; }

    std::int64_t m_window;
    std::int64_t m_longest;
    std::vector<double> m_squares; ///< Of each window about its mean. NaN when a value is missing.
    std::int64_t m_first;
    std::deque<double> m_samples; ///< Distances of ordinary windows to their nearest recent match.
    std::int64_t m_nextSample = 0;
    double m_usual = 0;
    double m_limit = 0;
    std::int64_t m_lastLag = 0;
};

} // namespace refrain::live

// Tells when a stream steps or drifts to a level that it has not had.
#pragma once

#include <cmath>
#include <cstdint>
#include <deque>
#include <optional>

namespace refrain::live {

struct NewLevel {
    double score = 0; ///< Above 1.
    double low = 0;   ///< The bulk of the earlier levels lies between these two.
    double high = 0;
};

class LevelTrack {
public:
    /// A level is the mean of a window, or another measure of it, and about eight are taken in each.
    explicit LevelTrack(std::int64_t remembered = 0) : m_remembered(remembered) {}

    void learn(double level);
    /// Learns it too. It is new only when it is also over `negligible` from every earlier one.
    std::optional<NewLevel> judge(double level, double negligible);

private:
    void measureBulk();

    std::int64_t m_remembered;
    std::deque<double> m_levels;
    std::int64_t m_heldBack = 0; ///< The latest do not count yet, or a drift would vouch for itself.
    std::int64_t m_untilMeasured = 0;
    double m_low = std::nan("");
    double m_high = std::nan("");
    double m_width = 0;
    double m_told = 0; ///< How far out it was when it was last new. 0 once it is back in the bulk.
};

} // namespace refrain::live

#include "engine/live/LevelTrack.h"

#include "engine/stats/Quantile.h"

#include <algorithm>
#include <vector>

namespace refrain::live {
namespace {

constexpr std::int64_t minHeldBack = 32;
constexpr std::int64_t minKnownLevels = 64;
constexpr std::int64_t maxSampledLevels = 1000;
constexpr double widthsToLimit = 1.5;
constexpr double timesToTellAgain = 5; ///< Of a drift that goes on.

} // namespace

void LevelTrack::learn(double level) {
    if (!std::isfinite(level)) {
        return;
    }
    m_levels.push_back(level);
    if (std::ssize(m_levels) > std::max(m_remembered, minHeldBack + minKnownLevels)) {
        m_levels.pop_front();
    }
    m_heldBack = std::min(m_heldBack + 1, std::max(minHeldBack, std::ssize(m_levels) / 3));
    if (--m_untilMeasured <= 0 && std::ssize(m_levels) - m_heldBack >= minKnownLevels) {
        measureBulk();
    }
}

void LevelTrack::measureBulk() {
    const std::int64_t known = std::ssize(m_levels) - m_heldBack;
    std::vector<double> sample(std::min(known, maxSampledLevels));
    for (std::int64_t at = 0; at < std::ssize(sample); ++at) {
        sample[at] = m_levels[at * known / std::ssize(sample)];
    }
    m_low = quantileOf(sample, 0.05);
    m_high = quantileOf(sample, 0.95);
    // The whole range, but for what a few wild values add to it.
    const auto [least, greatest] = std::minmax_element(m_levels.begin(), m_levels.begin() + known);
    m_width = std::min(*greatest - *least, 2 * (m_high - m_low));
    m_untilMeasured = known / 16;
}

std::optional<NewLevel> LevelTrack::judge(double level, double negligible) {
    learn(level);
    const double beyond = std::max(level - m_high, m_low - level);
    m_told = beyond <= 0 ? 0 : m_told;
    const double limit = std::max({widthsToLimit * m_width, timesToTellAgain * m_told, negligible});
    if (!(limit > 0 && beyond > limit)) {
        return std::nullopt;
    }
    double nearest = HUGE_VAL;
    for (auto known = m_levels.rbegin() + m_heldBack; known != m_levels.rend() && nearest > limit; ++known) {
        nearest = std::min(nearest, std::abs(*known - level));
    }
    if (nearest <= limit) {
        return std::nullopt;
    }
    m_told = beyond;
    m_heldBack = 0;
    return NewLevel{nearest / limit, m_low, m_high};
}

} // namespace refrain::live

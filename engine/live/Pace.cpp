#include "engine/live/Pace.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace refrain::live {
namespace {

constexpr std::int64_t stepsToLearnFrom = 32;
constexpr double stepsToSilence = 10;
/// A wait that has come so many times is a habit, such as a night, and a silence is several times as long.
constexpr std::size_t timesToHabit = 5;
constexpr double habitsToSilence = 3;
/// A steady clock is late less than once in so many steps.
constexpr std::int64_t stepsPerLateOne = 20;

} // namespace

double Pace::wait(double now) {
    m_waited = std::max(m_waited, now - m_last);
    return now - m_last;
}

bool Pace::happen(double now) {
    const double step = wait(now);
    m_last = now;
    if (!(step > 0)) { // A coarse clock repeats its times.
        return false;
    }
    const bool isLate = m_steps > 0 && step > 1.5 * m_usual;
    const bool isGap = isLate && (++m_longSteps * stepsPerLateOne < m_steps || step > stepsToSilence * m_usual);
    const double counted = m_steps == 0 ? step : std::min(step, 3 * m_usual);
    m_usual += (counted - m_usual) / static_cast<double>(std::min(++m_steps, stepsToLearnFrom));

    const Wait ended{std::exchange(m_waited, 0), m_steps};
    std::erase_if(m_longest, [this](const Wait& each) { return each.step + m_remembered < m_steps; });
    if (m_longest.size() < timesToHabit || ended.length > m_longest.back().length) {
        m_longest.insert(std::ranges::upper_bound(m_longest, ended.length, std::greater(), &Wait::length), ended);
        m_longest.resize(std::min(m_longest.size(), timesToHabit));
    }
    if (m_steps >= stepsToLearnFrom) {
        m_limit = std::max(stepsToSilence * m_usual, habitsToSilence * m_longest.back().length);
    }
    return isGap;
}

} // namespace refrain::live

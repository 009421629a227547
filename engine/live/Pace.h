// How often something happens, and how long a wait for it is a silence. Times are in any one unit.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

namespace refrain::live {

class Pace {
public:
    /// The waits of the last `remembered` happenings count.
    explicit Pace(std::int64_t remembered) : m_remembered(remembered) {}

    /// Notes that it has not happened again until `now`. Returns the time since it last did.
    double wait(double now);
    /// Notes that it happens. Returns whether that ends a gap: a step that is far too long, or too long for so steady a
    /// clock.
    bool happen(double now);

    [[nodiscard]] double last() const { return m_last; }
    [[nodiscard]] double usualStep() const { return m_usual; }
    /// A longer wait is a silence. Infinite until there have been steps enough.
    [[nodiscard]] double limit() const { return m_limit; }

private:
    struct Wait {
        double length;
        std::int64_t step;
    };

    std::int64_t m_remembered;
    double m_last = std::nan("");
    double m_waited = 0; ///< The most since then. The next may be dated earlier, when sensors report in batches.
    double m_usual = 0;
    double m_limit = HUGE_VAL;
    std::int64_t m_steps = 0;
    std::int64_t m_longSteps = 0;
    std::vector<Wait> m_longest; ///< The longest first.
};

} // namespace refrain::live

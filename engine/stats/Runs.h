// Runs of one value, and the one rule for when a run means that a sensor is stuck. docs/using/analyses.md
// gives the rule.
#pragma once

#include "kernels/api/Range.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace refrain {

/// So many missing values in a row are a dropout, which a search may bridge.
inline constexpr std::int64_t maxDropout = 3;

/// Missing values neither end a run nor count in it.
struct Run {
    kernels::Range rows = {};
    double value = std::nan("");
    std::int64_t count = 0; ///< Its rows that have a value.

    /// Takes in a later row's value, which is finite. Returns the run that this ends; its count is 0 when none ends.
    Run add(std::int64_t row, double next) {
        if (next != value) {
            return std::exchange(*this, {{row, row + 1}, next, 1});
        }
        rows.end = row + 1;
        ++count;
        return {};
    }
};

/// Every finite value is in one run, if only on its own.
template <typename Visit>
void forEachRun(std::span<const double> values, const Visit& visit) {
    Run run;
    for (std::int64_t row = 0; row < std::ssize(values); ++row) {
        if (const Run ended = std::isfinite(values[row]) ? run.add(row, values[row]) : Run(); ended.count > 0) {
            visit(ended);
        }
    }
    if (run.count > 0) {
        visit(run);
    }
}

inline bool isConstant(std::span<const double> values) {
    return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

/// A coarse or slow sensor repeats its value all the time, so a stuck run is one far longer than the column's own.
class StuckRule {
public:
    void learn(const Run& run) {
        m_runs += run.count > 0 ? 1 : 0;
        if (run.count > 1) {
            ++m_repeats[run.count];
        }
    }

    /// The fewest equal values that are stuck, after the runs so far.
    [[nodiscard]] std::int64_t minCount() const;

private:
    std::int64_t m_runs = 0;
    std::map<std::int64_t, std::int64_t> m_repeats; ///< How many runs have each count above 1.
};

/// By that rule, in order. Runs of 0 that come again and again are rests, and only one far longer than those counts.
std::vector<Run> stuckRuns(std::span<const double> values);

} // namespace refrain

// Compares the files of a batch with each other. docs/using/command-line.md gives the rule.
#pragma once

#include "engine/series/Series.h"

#include <array>
#include <span>
#include <string>
#include <vector>

namespace refrain {

struct FileSummary;

/// What one column of one file is like for most of its rows.
struct ColumnTraits {
    enum Trait { Spread, Level, Cycle, Roughness, Regularity, Count };

    struct Measure {
        double value = 0;   ///< NaN when the column has none.
        double scatter = 0; ///< How much the parts of the file differ in it.
    };

    std::string column;
    std::array<Measure, Count> measures = {};
    bool isInSeconds = false;        ///< Of the cycle, which otherwise is in rows.
    std::vector<double> sketch = {}; ///< As FileSummary::sketch, but coarser.
};

ColumnTraits traitsOf(const Series& series);

/// Sets the oddness of each file that has traits, and the reasons of those that are odd.
void compareFiles(std::span<FileSummary> summaries);

} // namespace refrain

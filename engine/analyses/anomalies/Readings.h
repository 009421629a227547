// Reads the features of one column that a search has asked for.
#pragma once

#include "engine/analyses/anomalies/Excess.h"
#include "engine/stats/Moving.h"

#include <optional>

namespace refrain::anomalies {

struct ReadingPlan {
    /// `window` takes the place of the nearest length. No `named` detector means all but the forecaster.
    ReadingPlan(std::int64_t rows, std::int64_t window, std::vector<Detector> named, std::size_t columns = 1);

    [[nodiscard]] bool uses(Detector detector) const;

    std::vector<std::int64_t> lengths; ///< In order, from 1.
    std::vector<Detector> detectors;
    double maxPairs;     ///< For each length.
    bool matches = true; ///< Whether windows are compared with each other.
};

struct LengthReadings {
    Lattice lattice;
    std::vector<bool> usable;
    double disorder =
        absent; ///< The usual distance to the nearest shape: from 0, where shapes repeat exactly, to about 1.
    std::vector<Reading> readings = {};
    bool isTold = false; ///< Whether they are measured against normal rows.
};

class Reader {
public:
    /// Borrows `signal` and `plan`. `surprise` is empty, or has a value for each row.
    Reader(const Signal& signal, const ReadingPlan& plan, std::span<const double> surprise);

    [[nodiscard]] LengthReadings at(std::int64_t length, const Task& task) const;
    [[nodiscard]] std::vector<Stretch> stretches() const;

private:
    const Signal& m_signal;
    const ReadingPlan& m_plan;
    std::optional<RunningMean> m_unseasonal;
    std::optional<RunningMean> m_surprise;
};

} // namespace refrain::anomalies

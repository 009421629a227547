// Says in plain words what an entry is, in its column's units.
#pragma once

#include "engine/analyses/anomalies/Entries.h"

#include <optional>
#include <string>

namespace refrain::anomalies {

struct Reason {
    std::string what; ///< A word or two, such as "spike".
    std::string sentence;
};

/// In seconds, from its first row to one `step` after its last, so that a gap within it counts. Absent without a step.
std::optional<double> secondsOver(RowRange rows, const Series& series, std::optional<double> step);

/// "3 rows" or "4 h". `absentRows` is for a gap in time, which has fewer rows than it lacks.
std::string spanText(RowRange rows, const Series& series, std::optional<double> step, std::int64_t absentRows = 0);

/// The same from the seconds, which are 0 without times.
std::string spanText(std::int64_t rows, double seconds);

class Describer {
public:
    /// Borrows `values`. What is usual is taken from the `ordinary` rows, which are in order and not empty.
    Describer(std::string name, std::span<const double> values, std::vector<RowRange> ordinary);

    [[nodiscard]] Reason describe(const ColumnEntry& entry, const std::string& span) const;

private:
    struct Summary;

    [[nodiscard]] Summary summaryOf(RowRange rows) const;
    [[nodiscard]] double usualOver(std::int64_t length, double Summary::* measure) const;
    [[nodiscard]] std::int64_t ordinaryRow(std::int64_t part, std::int64_t parts) const;
    [[nodiscard]] std::optional<Reason> outsideTheRange(const Summary& own, std::int64_t rows,
                                                        const std::string& span) const;
    [[nodiscard]] Reason withinTheRange(const ColumnEntry& entry, const Summary& own, const std::string& span) const;
    [[nodiscard]] std::string number(double value, double toTellFrom) const;
    [[nodiscard]] std::string usualRange() const;

    std::string m_name;
    std::span<const double> m_values;
    std::vector<RowRange> m_ordinary;
    std::vector<std::int64_t> m_ends; ///< How many ordinary rows there are up to the end of each range.
    double m_low = 0;
    double m_high = 0;
};

} // namespace refrain::anomalies

// The values that a search reads: the chosen columns, with a row for each dropped sample, and each followed by its
// normal recording if there is one.
#pragma once

#include "engine/analyses/anomalies/Anomalies.h"
#include "engine/analyses/anomalies/Signal.h"

namespace refrain::anomalies {

class SearchInput {
public:
    /// Throws InputError for a normal range or a normal file that does not fit the series.
    SearchInput(const Series& series, const AnomalyOptions& options);

    SearchInput(const SearchInput&) = delete;
    SearchInput& operator=(const SearchInput&) = delete;

    /// Where a row of the series is among `rows`.
    [[nodiscard]] std::int64_t placeOf(std::int64_t row) const { return m_places.empty() ? row : m_places[row]; }
    /// The rows of the series within these.
    [[nodiscard]] RowRange inSeries(RowRange places) const;

    /// Of a value for each of `rows` up to the judged ones, those of the series' own.
    [[nodiscard]] std::vector<double> forSeries(std::vector<double> each) const;

    std::vector<std::size_t> columns; ///< In the series' table.
    std::vector<std::span<const double>> values;
    Rows rows;

private:
    /// Gives the series the next rows. Returns each one's place, or nothing if they are their own.
    std::vector<std::int64_t> append(const Series& series);
    [[nodiscard]] RowRange placesOf(RowRange range, std::int64_t count) const;

    std::vector<std::int64_t> m_places;
    std::vector<std::vector<double>> m_copies;
};

} // namespace refrain::anomalies

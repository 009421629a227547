#include "engine/export/ScoresExport.h"

#include "engine/export/CsvRows.h"

#include <cstdint>
#include <string>
#include <vector>

namespace refrain {
namespace {

class ScoresTable {
public:
    ScoresTable(const Series& series, const Result& result)
        : m_series(series), m_scores(*result.scores), m_hasSourceRow(hasOtherSourceRows(series)) {
        for (std::size_t at = 0; at < m_scores.columns.size(); ++at) {
            m_names.push_back("score_" + series.table().label(result.channels[at]));
        }
    }

    [[nodiscard]] std::int64_t size() const { return std::ssize(m_scores.rows); }
    [[nodiscard]] static std::int64_t row(std::int64_t position) { return position; }

    /// In single precision, as a project keeps them.
    template <typename Cells>
    void visit(std::int64_t position, Cells& cells) const {
        cells.integer("position", position);
        if (m_series.table().time.kind != TimeKind::None) {
            cells.time("time", m_series, position);
        }
        if (m_hasSourceRow) {
            cells.integer("source_row", m_series.sourceRow(position));
        }
        cells.number("score", static_cast<float>(m_scores.rows[position]));
        for (std::size_t at = 0; at < m_names.size(); ++at) {
            cells.number(m_names[at], static_cast<float>(m_scores.columns[at][position]));
        }
    }

private:
    const Series& m_series;
    const RowScores& m_scores;
    bool m_hasSourceRow;
    std::vector<std::string> m_names;
};

} // namespace

void writeScores(std::ostream& out, const Series& series, const Result& result, const std::stop_token& stop) {
    writeCsvRows(out, ScoresTable(series, result), false, stop);
}

} // namespace refrain

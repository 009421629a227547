#include "engine/export/ProfileExport.h"

#include "engine/core/Errors.h"
#include "engine/export/CsvRows.h"
#include "engine/study/JsonParts.h"

#include <cstdint>
#include <ostream>

namespace refrain {
namespace {

/// A window, one of a window's neighbours, or a cell of a summary.
struct Row {
    std::int64_t position = noNeighbour;
    double value = 0;
    std::int64_t index = noNeighbour;
    std::int64_t rank = 0;
    std::int64_t gridRow = 0;
    std::int64_t gridColumn = 0;
};

/// Any kind of profile as rows. A column is left out when it would be empty or would only repeat `position`.
class ProfileTable {
public:
    ProfileTable(const Series& series, const Series& neighbours, const ProfileResult& result, Readout readout)
        : m_series(series), m_neighbours(neighbours), m_result(result), m_kind(result.spec.kind), m_readout(readout),
          m_hasIndex(m_kind != ProfileKind::NearestDistance && m_kind != ProfileKind::Sum),
          m_hasSourceRow(hasOtherSourceRows(series)) {}

    [[nodiscard]] std::int64_t size() const {
        const Profile& profile = m_result.profile;
        if (m_kind == ProfileKind::Summary) {
            return std::ssize(profile.summary.cells);
        }
        return std::ssize(m_kind == ProfileKind::Sum ? profile.sum : profile.distance);
    }

    [[nodiscard]] Row row(std::int64_t number) const {
        const Profile& profile = m_result.profile;
        if (m_kind == ProfileKind::Sum) {
            return {.position = number, .value = profile.sum[number]};
        }
        if (m_kind == ProfileKind::Summary) {
            const kernels::MatrixSummary::Cell& cell = profile.summary.cells[number];
            return {.position = cell.position,
                    .value = valueAs(m_readout, cell.distance, m_result.window),
                    .index = cell.index,
                    .gridRow = number / profile.summary.columns,
                    .gridColumn = number % profile.summary.columns};
        }
        return {.position = number / profile.neighbours,
                .value = valueAs(m_readout, profile.distance[number], m_result.window),
                .index = m_hasIndex ? profile.index[number] : noNeighbour,
                .rank = number % profile.neighbours + 1};
    }

    /// The one list of columns, which the CSV header, the CSV rows and the JSON all follow.
    template <typename Cells>
    void visit(const Row& row, Cells& cells) const {
        if (m_kind == ProfileKind::Summary) {
            cells.integer("grid_row", row.gridRow);
            cells.integer("grid_column", row.gridColumn);
        }
        cells.integer("position", row.position);
        if (m_kind == ProfileKind::KNearest) {
            cells.integer("rank", row.rank);
        }
        cells.number(m_kind == ProfileKind::Sum ? "sum" : nameOf(m_readout), row.value);
        if (m_hasIndex) {
            cells.integer("index", row.index);
        }
        if (m_series.table().time.kind != TimeKind::None) {
            cells.time("time", m_series, row.position);
        }
        if (m_hasIndex && m_neighbours.table().time.kind != TimeKind::None) {
            cells.time("neighbour_time", m_neighbours, row.index);
        }
        if (m_hasSourceRow) {
            cells.integer("source_row", row.position == noNeighbour ? noNeighbour : m_series.sourceRow(row.position));
        }
    }

private:
    const Series& m_series;
    const Series& m_neighbours;
    const ProfileResult& m_result;
    ProfileKind m_kind;
    Readout m_readout;
    bool m_hasIndex;
    bool m_hasSourceRow;
};

struct JsonCells {
    JsonWriter& json;

    void integer(std::string_view name, std::int64_t value) {
        json.key(name);
        value == noNeighbour ? json.null() : json.value(value);
    }
    void number(std::string_view name, double value) { json.member(name, value); }
    void time(std::string_view name, const Series& series, std::int64_t position) {
        writeCell(json.key(name), timeCell(series, position));
    }
};

/// The first window of `cell` along a side that divides `windows` into `cells`. For `cells` itself, `windows`.
constexpr std::int64_t firstWindowOfCell(int cell, int cells, std::int64_t windows) {
    return (cell * windows + cells - 1) / cells;
}

void writeGridMember(JsonWriter& json, const Series& series, const Series& neighbours, const ProfileResult& result) {
    const auto writeStarts = [&](std::string_view key, int cells, const Series& side) {
        json.key(key).beginArray(JsonWriter::Layout::OneLine);
        for (int cell = 0; cell < cells; ++cell) {
            json.value(firstWindowOfCell(cell, cells, side.size() - result.window + 1));
        }
        json.end();
    };
    const kernels::MatrixSummary& summary = result.profile.summary;
    json.key("grid").beginObject();
    json.member("rows", summary.rows);
    json.member("columns", summary.columns);
    writeStarts("row_starts", summary.rows, series);
    writeStarts("column_starts", summary.columns, neighbours);
    json.end();
}

void beginJson(JsonWriter& json, const Series& series, const Series& neighbours, const ProfileResult& result) {
    json.beginObject();
    writeSourceMembers(json, series);
    if (!result.selfJoin) {
        writeAgainstMember(json, neighbours);
    }
    json.member("window", result.window);
    writeSpecMembers(json, result.spec);
    if (result.spec.kind == ProfileKind::Summary) {
        writeGridMember(json, series, neighbours, result);
    }
    json.member("complete", result.complete);
    writeRunMembers(json, result);
    writeNoticesMember(json, series, result.notices);
}

} // namespace

void writeProfile(std::ostream& out, ExportFormat format, const Series& series, const Series& neighbours,
                  const ProfileResult& result, const std::stop_token& stop, Readout readout) {
    const ProfileTable table(series, neighbours, result,
                             hasReadout(result.spec, readout) ? readout : Readout::Distance);
    if (format == ExportFormat::Xlsx) {
        throw InputError("A profile is not written as a workbook. Choose CSV or JSON.");
    }
    if (format == ExportFormat::Csv) {
        writeCsvRows(out, table, result.plan.variant.precision() == Precision::Single, stop);
        return;
    }
    JsonWriter json(out);
    beginJson(json, series, neighbours, result);
    json.key("profile").beginArray();
    JsonCells cells{json};
    for (std::int64_t row = 0; row < table.size() && out; ++row) {
        throwIfStopped(stop);
        json.beginObject(JsonWriter::Layout::OneLine);
        table.visit(table.row(row), cells);
        json.end();
    }
    json.end();
    json.end();
}

} // namespace refrain

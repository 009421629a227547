// Small studies for the tests.
#pragma once

#include "engine/io/ReadTable.h"
#include "tests/support/Suites.h"

#include <fmt/format.h>

namespace refrain::test {

/// Rows `rows` of two columns that never repeat. With times there is a row an hour from 1 February 2024, written day
/// first, and the hours 20 to 24 are absent.
inline std::string readings(RowRange rows, bool timed = true) {
    std::string text = timed ? "time,a,b\n" : "a,b\n";
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        const std::int64_t hour = row + (row >= 20 ? 5 : 0);
        text += timed ? fmt::format("{:02}/02/2024 {:02}:00,", 1 + hour / 24, hour % 24) : "";
        text += fmt::format("{}.5,{}.25\n", row * row % 1009, row * row * row % 1013);
    }
    return text;
}

/// As if read from `path`, which need not exist.
inline Source sourceAt(const std::filesystem::path& path, const std::string& text, const ImportOptions& options = {}) {
    Table table = importTable(DataSource::fromMemory(text, path.filename().string()), options).table;
    return {.path = path, .options = options, .table = std::make_shared<const Table>(std::move(table))};
}

inline Study studyOfText(const std::string& text, const std::filesystem::path& path = "/data/in.csv") {
    Study study;
    study.addSeries(sourceAt(path, text));
    return study;
}

inline void note(Study& study, RowRange rows, const std::string& label) {
    writeNote(study, study.currentSeries().def, rows, label, "");
}

/// "a b c", those on the current series first.
inline std::string noteLabels(const Study& study) {
    std::string labels;
    for (const ListedNote& each : notesOf(study, study.currentSeries().def)) {
        labels += (labels.empty() ? "" : " ") + each.label;
    }
    return labels;
}

} // namespace refrain::test

// The stored fields of a study.
#pragma once

#include "engine/project/Cbor.h"
#include "engine/study/Study.h"

#include <tuple>

namespace refrain::stored {

template <>
inline constexpr int lastValue<FindingKind> = static_cast<int>(FindingKind::Plain);
template <>
inline constexpr int lastValue<AnnotationKind> = static_cast<int>(AnnotationKind::Event);
template <>
inline constexpr int lastValue<Verdict> = static_cast<int>(Verdict::Rejected);

void fields(Is<Source> auto& it, auto& field) {
    field("id", it.id);
    field("path", it.path);
    field("pasted", it.pasted);
    field("sample", it.sample);
    field("options", it.options);
    field("checksum", it.checksum);
    field("joined", it.joined);
    field("steps", it.steps);
    field("sheet", it.sheet);
}

void fields(Is<SeriesDef> auto& it, auto& field) {
    field("source", it.source);
    field("column", it.column);
    field("column_name", it.columnName);
    field("rows", it.rows);
}

void fields(Is<StudySeries> auto& it, auto& field) {
    field("series", it.def);
    field("settings", it.settings.values);
    field("spec", it.profile.spec);
    field("precision", it.profile.precision);
    field("readout", it.profile.readout);
}

void fields(Is<TimeAxis> auto& it, auto& field) {
    field("kind", it.kind);
    field("nanoseconds", it.nanoseconds);
    field("elapsed", it.elapsed);
}

void fields(Is<Anchor> auto& it, auto& field) {
    field("rows", it.rows);
    field("first_source_row", it.firstSourceRow);
    field("last_source_row", it.lastSourceRow);
    field("ends", it.ends);
    field("column", it.column);
    field("opening", it.opening);
    // In one list, since a name for each would slow a project with many events by half.
    const auto marks = std::tie(it.length, it.landmark.row, it.landmark.edges, it.landmark.hash, it.file,
                                it.fileRows.begin, it.fileRows.end, it.timeOptions, it.valueOptions);
    auto list = std::apply([](auto... mark) { return std::vector{static_cast<std::int64_t>(mark)...}; }, marks);
    field("marks", list);
    if constexpr (!std::is_const_v<std::remove_reference_t<decltype(it)>>) {
        list.resize(std::tuple_size_v<decltype(marks)>);
        std::apply([next = list.begin()](auto&... mark) mutable { ((mark = *next++), ...); }, marks);
    }
}

void fields(Is<Annotation> auto& it, auto& field) {
    field("kind", it.kind);
    field("source", it.source);
    field("anchor", it.anchor);
    field("label", it.label);
    field("text", it.text);
    field("column", it.column);
    field("verdict", it.verdict);
    field("is_match", it.isMatch);
}

void fields(Is<OpenAnalysis> auto& it, auto& field) {
    field("id", it.id);
    field("settings", it.settings.values);
}

void fields(Is<KeptProfile> auto& it, auto& field) {
    field("series", it.series);
    field("against", it.against);
    field("result", it.result);
}

void fields(Is<std::monostate> auto& /*it*/, auto& /*field*/) {}

void fields(Is<Outside> auto& it, auto& field) {
    field("file", it.file);
    field("other", it.other);
    field("time", it.time);
}

void fields(Is<Finding> auto& it, auto& field) {
    field("label", it.label);
    field("kind", it.kind);
    field("position", it.position);
    field("length", it.length);
    field("value", it.value);
    field("reasons", it.reasons);
    field("matches", it.matches);
    field("matches_are_elsewhere", it.matchesAreElsewhere);
    field("channels", it.channels);
    field("column", it.column);
    field("onsets", it.onsets);
    field("lies_outside", it.outside);
    field("cells", it.cells);
    field("parts", it.parts);
}

/// In single precision. Beyond some size the columns' scores are left out, or a project would be as large as its data.
void fields(Is<RowScores> auto& it, auto& field) {
    constexpr std::size_t maxColumnScores = 4'000'000;
    std::vector<float> rows(it.rows.begin(), it.rows.end());
    std::vector<std::vector<float>> columns;
    for (std::size_t at = 0; at < it.columns.size() && it.columns.size() * rows.size() <= maxColumnScores; ++at) {
        columns.emplace_back(it.columns[at].begin(), it.columns[at].end());
    }
    field("rows", rows);
    field("columns", columns);
    field("threshold", it.threshold);
    if constexpr (!std::is_const_v<std::remove_reference_t<decltype(it)>>) {
        it.rows.assign(rows.begin(), rows.end());
        for (const std::vector<float>& column : columns) {
            it.columns.emplace_back(column.begin(), column.end());
        }
    }
}

void fields(Is<Result> auto& it, auto& field) {
    field("analysis", it.recipe.analysis);
    field("series", it.recipe.series);
    field("settings", it.recipe.settings.values);
    field("window", it.window);
    field("summary", it.summary);
    field("findings", it.findings);
    field("curves", it.curves);
    field("notices", it.notices);
    field("spec", it.spec);
    field("self_join", it.selfJoin);
    field("approximate", it.approximate);
    field("channels", it.channels);
    field("is_picked", it.isPicked);
    field("tables", it.tables);
    field("cells", it.cells);
    field("scores", it.scores);
}

void fields(Is<ReportItem> auto& it, auto& field) {
    field("series", it.series);
    field("analysis", it.analysis);
    field("rows", it.rows);
}

void fields(Is<ReportPlan> auto& it, auto& field) {
    field("title", it.title);
    field("conclusions", it.conclusions);
    field("items", it.items);
}

void fields(Is<Study> auto& it, auto& field) {
    field("sources", it.sources);
    field("series", it.series);
    field("current", it.current);
    field("annotations", it.annotations);
    field("analyses", it.analyses);
    field("profiles", it.profiles);
    field("results", it.results);
    field("report", it.report);
}

} // namespace refrain::stored

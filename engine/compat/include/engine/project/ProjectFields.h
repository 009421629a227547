// The stored fields of a project of version 1.
#pragma once

#include "engine/project/Project.h"
#include "engine/project/ValueFields.h"

namespace refrain::stored {

void fields(Is<Note> auto& it, auto& field) {
    field("rows", it.rows);
    field("label", it.label);
    field("text", it.text);
}

void fields(Is<Mask> auto& it, auto& field) {
    field("ranges", it.ranges);
    field("flat_run", it.flatRun);
    field("least_amplitude", it.leastAmplitude);
}

void fields(Is<FindingOptions> auto& it, auto& field) {
    field("top", it.top);
    field("include_constant_windows", it.includeConstantWindows);
    field("mask", it.mask);
    field("dismissed", it.dismissed);
}

void fields(Is<Annotations> auto& it, auto& field) {
    field("notes", it.notes);
    field("picking", it.picking);
    field("normal", it.normal);
}

void fields(Is<ProjectSource> auto& it, auto& field) {
    field("path", it.path);
    field("pasted", it.pasted);
    field("sample", it.sample);
    field("options", it.options);
    field("column", it.column);
    field("column_name", it.columnName);
    field("rows", it.rows);
    field("checksum", it.checksum);
}

void fields(Is<Question> auto& it, auto& field) {
    field("kind", it.kind);
    field("window", it.window);
    field("picking", it.picking);
    field("range", it.range);
    field("least_correlation", it.leastCorrelation);
    field("measure", it.measure);
    field("neighbours", it.neighbours);
    field("count", it.count);
    field("columns", it.columns);
}

void fields(Is<Entry> auto& it, auto& field) {
    field("label", it.label);
    field("role", it.role);
    field("position", it.position);
    field("length", it.length);
    field("value", it.value);
    field("detail", it.detail);
    field("matches", it.matches);
    field("matches_are_elsewhere", it.matchesAreElsewhere);
    field("columns", it.columns);
}

void fields(Is<Answer> auto& it, auto& field) {
    field("question", it.question);
    field("summary", it.summary);
    field("value_name", it.valueName);
    field("entries", it.entries);
    field("curves", it.curves);
    field("pan", it.pan);
    field("loss", it.loss);
    field("model", it.model);
    field("notices", it.notices);
}

void fields(Is<Project> auto& it, auto& field) {
    field("source", it.source);
    field("reference", it.reference);
    field("window", it.window);
    field("readout", it.readout);
    field("annotations", it.annotations);
    field("profile", it.profile);
    field("answers", it.answers);
}

} // namespace refrain::stored

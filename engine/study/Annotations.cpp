#include "engine/study/Annotations.h"

#include "engine/study/Study.h"

#include <algorithm>
#include <tuple>

namespace refrain {
namespace {

Annotation annotationAt(const Study& study, const SeriesDef& def, AnnotationKind kind, RowRange positions) {
    const Series part = study.seriesOf(def).slice(positions.begin, positions.end);
    const RowRange rows{part.firstRow(), part.firstRow() + part.size()};
    return {kind, def.source, anchorAt(part.table(), part.column(), rows), {}, {}, rows};
}

/// Two notes can come to share their rows, and only the one that is listed first is meant.
template <typename Predicate>
bool removeFirstNote(Study& study, const Predicate& isMeant) {
    const auto found = std::ranges::find_if(study.annotations, [&](const Annotation& annotation) {
        return annotation.kind == AnnotationKind::Note && isMeant(annotation);
    });
    if (found == study.annotations.end()) {
        return false;
    }
    study.annotations.erase(found);
    return true;
}

} // namespace

std::optional<RowRange> positionsOf(const Annotation& annotation, const SeriesDef& series) {
    if (annotation.source != series.source || !annotation.rows) {
        return std::nullopt;
    }
    const RowRange rows = series.rows ? annotation.rows->within(*series.rows) : *annotation.rows;
    const std::int64_t first = series.rows ? series.rows->begin : 0;
    return rows.empty() ? std::nullopt : std::optional(RowRange{rows.begin - first, rows.end - first});
}

void annotate(Study& study, const SeriesDef& series, AnnotationKind kind, RowRange positions) {
    study.annotations.push_back(annotationAt(study, series, kind, positions));
}

void writeNote(Study& study, const SeriesDef& series, RowRange positions, const std::string& label,
               const std::string& text) {
    writeColumnNote(study, series, positions, {}, label, text);
}

void writeColumnNote(Study& study, const SeriesDef& series, RowRange positions, const std::string& column,
                     const std::string& label, const std::string& text) {
    Annotation note = annotationAt(study, series, AnnotationKind::Note, positions);
    note.label = label;
    note.text = text;
    note.column = column;
    removeFirstNote(study, [&](const Annotation& other) {
        return positionsOf(other, series) == positions && other.column == column;
    });
    if (!label.empty() || !text.empty()) {
        study.annotations.push_back(std::move(note));
    }
}

bool removeOutsideNote(Study& study, const SeriesDef& series, RowRange rows) {
    // A note on those rows of the present data comes first.
    if (std::ranges::count(annotatedRows(study, series, AnnotationKind::Note), rows) > 0) {
        return false;
    }
    return removeFirstNote(study, [&](const Annotation& note) {
        return note.source == series.source && !note.rows && note.anchor.rows == rows;
    });
}

void clearAnnotations(Study& study, SourceId source, AnnotationKind kind) {
    std::erase_if(study.annotations,
                  [&](const Annotation& each) { return each.source == source && each.kind == kind; });
}

std::vector<RowRange> annotatedRows(const Study& study, const SeriesDef& series, AnnotationKind kind) {
    std::vector<RowRange> ranges;
    for (const Annotation& annotation : study.annotations) {
        if (const std::optional<RowRange> positions = positionsOf(annotation, series);
            positions && annotation.kind == kind) {
            ranges.push_back(*positions);
        }
    }
    return ranges;
}

std::vector<ListedNote> notesOf(const Study& study, const SeriesDef& series) {
    std::vector<ListedNote> notes;
    for (const Annotation& note : study.annotations) {
        if (note.kind != AnnotationKind::Note) {
            continue;
        }
        const std::optional<RowRange> positions = positionsOf(note, series);
        ListedNote& listed =
            notes.emplace_back(ListedNote{positions.value_or(note.anchor.rows), note.label, note.text});
        listed.column = note.column;
        if (!positions) {
            const TimeAxis& ends = note.anchor.ends;
            listed.outside = study.source(note.source).name();
            listed.time = (ends.hasTimestamps() ? ends.nanoseconds.empty() : ends.elapsed.empty()) ? "" : ends.text(0);
        }
    }
    std::ranges::stable_sort(notes, {}, [](const ListedNote& note) { return std::tie(note.outside, note.rows.begin); });
    return notes;
}

void placeAnnotations(Study& study, SourceId source) {
    const std::shared_ptr<const Table> table = study.source(source).table;
    if (!table) {
        return;
    }
    AnchorFinder finder(*table);
    for (Annotation& annotation : study.annotations) {
        if (annotation.source == source) {
            annotation.rows = finder.find(annotation.anchor);
        }
    }
}

} // namespace refrain

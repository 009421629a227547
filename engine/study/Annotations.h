// What the analyst has said about stretches of a file. It holds for every column, and outlasts any change to the file.
#pragma once

#include "engine/study/Anchor.h"
#include "engine/study/Source.h"

#include <tuple>

namespace refrain {

struct Study;

enum class AnnotationKind { Note, Mask, Dismissal, Normal };

struct Annotation {
    AnnotationKind kind = AnnotationKind::Note;
    SourceId source = 0;
    Anchor anchor = {}; ///< As it was written. It never changes, so old data that comes back finds it again.
    std::string label = {};
    std::string text = {};
    std::optional<RowRange> rows = std::nullopt; ///< In the table as it is read now. Absent when that has none of it.

    /// Where it lies now plays no part.
    [[nodiscard]] auto identity() const {
        return std::tie(source, anchor.rows.begin, anchor.rows.end, kind, label, text);
    }
    bool operator==(const Annotation& other) const { return identity() == other.identity(); }
};

/// A note as one series sees it.
struct ListedNote {
    RowRange rows; ///< In positions of the series; for one that is outside, the rows on which it was written.
    std::string label;
    std::string text;
    std::string outside = {}; ///< The name of its file, when it is not on this series.
    std::string time = {};    ///< Of its start, when it is outside and its file has times.

    bool operator==(const ListedNote&) const = default;
};

// Each `positions` below counts from the start of the series, and must lie within it.

void annotate(Study& study, const SeriesDef& series, AnnotationKind kind, RowRange positions);

/// Replaces the note on the same rows. A note with no words is removed.
void writeNote(Study& study, const SeriesDef& series, RowRange positions, const std::string& label,
               const std::string& text);

/// Removes a note that the series' file no longer has rows for, by the rows that notesOf() gives. False if there is
/// none.
bool removeOutsideNote(Study& study, const SeriesDef& series, RowRange rows);

void clearAnnotations(Study& study, SourceId source, AnnotationKind kind);

/// The parts that lie in the series, as its positions.
std::vector<RowRange> annotatedRows(const Study& study, const SeriesDef& series, AnnotationKind kind);

/// Every note of the study: those on the series in order, and then the rest.
std::vector<ListedNote> notesOf(const Study& study, const SeriesDef& series);

/// Sets `rows` for those of one source, from its present table.
void placeAnnotations(Study& study, SourceId source);

} // namespace refrain

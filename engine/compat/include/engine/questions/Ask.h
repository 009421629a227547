// Answers a question about a series.
//
//     const Answer regimes = ask({series}, {.kind = QuestionKind::Regimes, .window = 100});
#pragma once

#include "engine/questions/Answer.h"

#include <functional>

namespace refrain {

/// The analyst's own words about a stretch of the series.
struct Note {
    RowRange rows;
    std::string label;
    std::string text;

    bool operator==(const Note&) const = default;
};

/// The pointers are borrowed, and may be null.
struct Subject {
    Series series;
    std::optional<Series> other = std::nullopt; ///< Compare: the reference. Similar: the pattern. A range comes first.
    const ProfileResult* profile = nullptr;     ///< Of `series`. It is used if it is the one needed.
    const ForecastModel* model = nullptr;       ///< Anomalies use it in place of training one.
    std::span<const Note> notes = {};
    std::function<void(Answer)> onPartial = {}; ///< Given the windows' picture and the loss curve as they grow.
};

/// A forecast that is stopped in training still answers, with the best model so far.
Answer ask(const Subject& subject, const Question& question, const Task& task = {});

struct AnomalyList;

/// The answer to an Anomalies question, from a list that is already at hand.
Answer answerOf(const AnomalyList& list, const Series& series, const Question& question, const Task& task = {});

/// Replaces the note on the same rows. A note with no words is removed.
void setNote(std::vector<Note>& notes, const Note& note);

} // namespace refrain

#include "engine/questions/Ask.h"

#include "engine/questions/Answerers.h"

#include <fmt/core.h>

#include <algorithm>

namespace refrain {
namespace questions {

const ProfileResult* usableProfile(const Subject& subject, std::int64_t window) {
    const ProfileResult* known = subject.profile;
    const bool usable = known != nullptr && known->complete && known->selfJoin && known->plan.variant.exact &&
                        known->window == window && known->spec.kind == ProfileKind::Nearest &&
                        known->spec.metric == Metric::Normalised;
    return usable ? known : nullptr;
}

std::string counted(std::size_t count, std::string_view singular, std::string_view plural) {
    return fmt::format("{} {}", count, count == 1 ? singular : plural);
}

std::string nextLabel(const Answer& answer, char prefix) {
    const auto taken = std::ranges::count(answer.entries, prefix, [](const Entry& entry) { return entry.label[0]; });
    return prefix + std::to_string(taken + 1);
}

} // namespace questions

namespace {

void listMissing(const Subject& subject, Answer& answer, const Task& /*task*/) {
    for (const RowRange rows : missingRanges(subject.series.values())) {
        answer.entries.push_back({std::to_string(answer.entries.size() + 1), EntryRole::Plain, rows.begin, rows.size(),
                                  static_cast<double>(rows.size())});
    }
    answer.valueName = "rows";
    answer.summary = questions::counted(answer.entries.size(), "stretch", "stretches") +
                     " of missing values. Missing values are never ranked as anomalies.";
}

void listNotes(const Subject& subject, Answer& answer, const Task& /*task*/) {
    for (const Note& note : subject.notes) {
        if (const RowRange rows = note.rows.within({0, subject.series.size()}); !rows.empty()) {
            answer.entries.push_back({note.label, EntryRole::Plain, rows.begin, rows.size(), 0, note.text});
        } else {
            answer.notices.push_back(fmt::format("The note \"{}\" lies beyond the series. {}", note.label, note.text));
        }
    }
    answer.summary = questions::counted(answer.entries.size(), "note", "notes") + '.';
}

struct Answerer {
    std::string_view title;
    void (*fill)(const Subject&, Answer&, const Task&);
};

/// In the order of QuestionKind.
constexpr std::array<Answerer, questionNames.size()> answerers{{
    {"Windows", questions::answerWindows},
    {"Find similar", questions::answerSimilar},
    {"Anomalies by one measure", questions::answerDiscords},
    {"Anomalies by all detectors", questions::answerAnomalies},
    {"Forecast", questions::answerForecast},
    {"Compare with normal", questions::answerCompare},
    {"Regimes", questions::answerRegimes},
    {"Chain", questions::answerChain},
    {"Snippets", questions::answerSnippets},
    {"Several channels", questions::answerChannels},
    {"Missing data", listMissing},
    {"Notes", listNotes},
}};

} // namespace

std::string_view titleOf(QuestionKind kind) {
    return answerers.at(static_cast<std::size_t>(kind)).title;
}

Answer ask(const Subject& subject, const Question& question, const Task& task) {
    Answer answer{question};
    answerers.at(static_cast<std::size_t>(question.kind)).fill(subject, answer, task);
    return answer;
}

void setNote(std::vector<Note>& notes, const Note& note) {
    std::erase_if(notes, [&](const Note& other) { return other.rows == note.rows; });
    if (!note.label.empty() || !note.text.empty()) {
        notes.insert(
            std::ranges::upper_bound(notes, note.rows.begin, {}, [](const Note& other) { return other.rows.begin; }),
            note);
    }
}

} // namespace refrain

// engine/questions, through the table of analyses.
#include "engine/analyses/Analyses.h"
#include "engine/analyses/MainLists.h"
#include "engine/analyses/Parts.h"
#include "engine/compat/Conversions.h"
#include "engine/profile/ProfileCache.h"
#include "engine/questions/Answerers.h"

#include <algorithm>

namespace refrain {
namespace {

Inputs inputsOf(const Subject& subject, const Question& question, const Analysis& analysis, const Task& task) {
    Inputs inputs{subject.series, compat::settingsOf(question), question.range ? std::nullopt : subject.other};
    if (question.kind == QuestionKind::Regimes) {
        inputs.settings.set("method", std::string("fluss"));
    }
    inputs.settings.values.merge(completeSettings(analysis.parameters, {}).values);
    for (const Note& note : subject.notes) {
        const RowRange rows = note.rows.within({0, subject.series.size()});
        inputs.notes.push_back(rows.empty() ? ListedNote{note.rows, note.label, note.text, "the file"}
                                            : ListedNote{rows, note.label, note.text});
    }
    if (subject.onPartial) {
        inputs.onPartial = [&subject, question](const Result& soFar) {
            subject.onPartial(compat::answerFrom(soFar, question));
        };
    }
    if (subject.model != nullptr && question.kind == QuestionKind::Anomalies) {
        inputs.earlier =
            std::make_shared<const Result>(Result{.recipe = {},
                                                  .forecast = std::make_shared<const Forecast>(computeForecast(
                                                      subject.series, *subject.model, task.part(0, 0)))});
    }
    return inputs;
}

} // namespace

Answer ask(const Subject& subject, const Question& question, const Task& task) {
    const Analysis& analysis = analysisNamed(nameOf(questionNames, question.kind));
    Task sharing = task;
    std::shared_ptr<const ProfileResult> borrowed;
    if (const ProfileResult* known = questions::usableProfile(subject, question.window);
        known != nullptr && std::ssize(known->profile.distance) == subject.series.size() - known->window + 1) {
        borrowed = {std::make_shared<int>(), known};
        sharing.profiles = std::make_shared<ProfileCache>(0);
        sharing.profiles->keep(profileKeyOf(subject.series.values(), std::nullopt, known->window, {}), borrowed);
    }
    Result result{{std::string(analysis.id)}, question.window};
    analysis.run(inputsOf(subject, question, analysis, task), result, sharing);
    return compat::answerFrom(std::move(result), question);
}

Answer answerOf(const AnomalyList& list, const Series& series, const Question& question, const Task& task) {
    Result result;
    addAnomalies(result, list, series);
    matchWithNormal(result, series, question.picking.mask.ranges, task);
    return compat::answerFrom(std::move(result), question);
}

std::string_view titleOf(QuestionKind kind) {
    if (kind == QuestionKind::Discords || kind == QuestionKind::Anomalies) {
        return kind == QuestionKind::Discords ? "Anomalies by one measure" : "Anomalies by all detectors";
    }
    return analysisNamed(nameOf(questionNames, kind)).title;
}

void setNote(std::vector<Note>& notes, const Note& note) {
    std::erase_if(notes, [&](const Note& other) { return other.rows == note.rows; });
    if (!note.label.empty() || !note.text.empty()) {
        notes.insert(
            std::ranges::upper_bound(notes, note.rows.begin, {}, [](const Note& other) { return other.rows.begin; }),
            note);
    }
}

namespace questions {

#define REFRAIN_ANSWERER(Kind)                                                                                         \
    void answer##Kind(const Subject& subject, Answer& answer, const Task& task) {                                      \
        Question question = answer.question;                                                                           \
        question.kind = QuestionKind::Kind;                                                                            \
        answer = ask(subject, question, task);                                                                         \
    }
REFRAIN_ANSWERER(Similar)
REFRAIN_ANSWERER(Compare)
REFRAIN_ANSWERER(Chain)
REFRAIN_ANSWERER(Snippets)
REFRAIN_ANSWERER(Discords)
REFRAIN_ANSWERER(Anomalies)
REFRAIN_ANSWERER(Forecast)
REFRAIN_ANSWERER(Windows)
REFRAIN_ANSWERER(Regimes)
REFRAIN_ANSWERER(Channels)
#undef REFRAIN_ANSWERER

const ProfileResult* usableProfile(const Subject& subject, std::int64_t window) {
    const ProfileResult* known = subject.profile;
    return known != nullptr && isOrdinaryProfile(*known) && known->window == window ? known : nullptr;
}

std::string counted(std::size_t count, std::string_view singular, std::string_view plural) {
    return analyses::counted(count, singular, plural);
}

std::string nextLabel(const Answer& answer, char prefix) {
    const auto taken = std::ranges::count(answer.entries, prefix, [](const Entry& entry) { return entry.label[0]; });
    return prefix + std::to_string(taken + 1);
}

} // namespace questions
} // namespace refrain

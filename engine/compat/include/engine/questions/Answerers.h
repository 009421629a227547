// One function for each kind of question. Each fills in an answer that already holds its question.
#pragma once

#include "engine/questions/Ask.h"

#include <memory>

namespace refrain::questions {

void answerSimilar(const Subject& subject, Answer& answer, const Task& task);
void answerCompare(const Subject& subject, Answer& answer, const Task& task);
void answerChain(const Subject& subject, Answer& answer, const Task& task);
void answerSnippets(const Subject& subject, Answer& answer, const Task& task);

void answerDiscords(const Subject& subject, Answer& answer, const Task& task);
void answerAnomalies(const Subject& subject, Answer& answer, const Task& task);
void answerForecast(const Subject& subject, Answer& answer, const Task& task);

void answerWindows(const Subject& subject, Answer& answer, const Task& task);
void answerRegimes(const Subject& subject, Answer& answer, const Task& task);
void answerChannels(const Subject& subject, Answer& answer, const Task& task);

/// The subject's profile if it is the complete, exact, nearest-neighbour self-join at `window`; otherwise null.
const ProfileResult* usableProfile(const Subject& subject, std::int64_t window);

/// "1 match", "2 matches".
std::string counted(std::size_t count, std::string_view singular, std::string_view plural);

/// `prefix` and the next free number among the answer's labels: "A1", "A2".
std::string nextLabel(const Answer& answer, char prefix);

} // namespace refrain::questions

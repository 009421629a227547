// Detail: between the types of 0.1 and those that have taken their place.
#pragma once

#include "engine/project/Project.h"
#include "engine/study/Study.h"

namespace refrain::compat {

/// All that the question says, whether or not its analysis declares it.
Settings settingsOf(const Question& question);

/// Absent for an analysis that 0.1 did not have.
std::optional<Question> questionOf(const Recipe& recipe);

Finding findingOf(const Entry& entry);
Result resultOf(const Answer& answer);
Answer answerFrom(Result result, const Question& question);

/// The sources have the ids 1 and 2, and no tables.
Study studyOf(const Project& project);

/// The current series.
Project projectOf(const Study& study);

} // namespace refrain::compat

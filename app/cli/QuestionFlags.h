// The flags of the commands that ask a question, and of those that work on a project.
#pragma once

#include "app/cli/ProjectCommands.h"
#include "app/cli/QuestionCommand.h"

namespace refrain::cli {

/// By `options.question.kind`.
void declare(CLI::App& command, QuestionOptions& options);
void declare(CLI::App& command, ReportOptions& options);
void declare(CLI::App& command, NoteOptions& options);

} // namespace refrain::cli

// `report` and `note`, which work on a saved project.
#pragma once

#include "app/cli/Output.h"
#include "engine/project/Project.h"

namespace refrain::cli {

struct ProjectFlags {
    std::string file;
    std::string source; ///< Where the data now lies; empty to look for it.
};

struct ReportOptions {
    ProjectFlags project;
    OutputFlags output;
};

struct NoteOptions {
    ProjectFlags project;
    std::string rows; ///< Empty to list the notes.
    std::string label;
    std::string text;
    OutputFlags output;
};

void runReport(const ReportOptions& options, const std::stop_token& stop);
void runNote(const NoteOptions& options, const std::stop_token& stop);

void saveProject(const Project& project, const std::string& path);

} // namespace refrain::cli

// `events`: the event table of a project, or of a data file and lists of events.
#pragma once

#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"

namespace refrain::cli {

struct EventsOptions {
    ImportFlags input;
    std::vector<std::string> imports;
    std::vector<std::string> added;
    std::string within; ///< These four choose the events that are changed and listed.
    std::optional<std::string> withLabel;
    std::string order = "time";
    std::int64_t first = 0;
    std::optional<std::string> label;
    std::string verdict;
    bool removes = false;
    std::string per;
    OutputFlags output;
};

void runEvents(const EventsOptions& options, const std::stop_token& stop);

} // namespace refrain::cli

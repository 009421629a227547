// Known events, from a list that a person or a program wrote. docs/using/events.md names the columns.
#pragma once

#include "engine/io/DataSource.h"
#include "engine/series/Series.h"
#include "engine/study/Annotations.h"

namespace refrain {

struct ImportedEvents {
    std::vector<ListedEvent> events;
    std::vector<std::string> notices;
};

/// Places them by their times or, failing those, by their positions. Throws InputError, naming the line.
ImportedEvents readEvents(const DataSource& source, const Series& series);

} // namespace refrain

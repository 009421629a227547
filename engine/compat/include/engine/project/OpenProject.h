// Reads a project's sources again, and keeps only the results that still belong to them.
#pragma once

#include "engine/core/Errors.h"
#include "engine/project/Project.h"

namespace refrain {

struct OpenedProject {
    Project project;
    std::shared_ptr<const Table> table;
    std::shared_ptr<const Table> referenceTable; ///< May be null.
    std::vector<std::string> notices;
    bool changed = false; ///< `project` differs from what is stored.

    [[nodiscard]] Series series() const;
};

/// `source`, unless empty, is where the data file now lies.
OpenedProject openProject(const std::filesystem::path& path, const std::filesystem::path& source = {},
                          const Task& task = {});

/// Whether every position and column in the results lies inside the series. `reference` may be null.
bool resultsFit(const Project& project, const Series& series, const Table* reference);

} // namespace refrain

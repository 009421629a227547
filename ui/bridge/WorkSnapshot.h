// The work as it stands at one moment. Taking one is cheap; the slow parts are left to whichever thread writes it.
#pragma once

#include "ui/models/ImportDraft.h"
#include "ui/models/Workspace.h"

namespace refrain::ui {

/// How a table came to be open: by a draft, as a sample, or from a project.
struct TableOrigin {
    std::optional<ImportDraft> draft = std::nullopt;
    std::string sample = {};
    std::optional<ProjectSource> stored = std::nullopt;
};

struct WorkSnapshot {
    std::shared_ptr<const SeriesData> series;
    TableOrigin origin;
    std::shared_ptr<const SeriesData> reference; ///< May be null, as may the profile.
    TableOrigin referenceOrigin;
    std::shared_ptr<const ProfileData> profile;
    Project rest; ///< All but the sources and the profile.

    /// Reads the whole table.
    [[nodiscard]] Project project() const;
};

} // namespace refrain::ui

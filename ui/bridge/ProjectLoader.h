// Reads a project and its data in the background, and makes them ready for the workspace.
#pragma once

#include "engine/profile/Checkpoints.h"
#include "engine/project/OpenProject.h"
#include "ui/bridge/JobLane.h"
#include "ui/models/AnswerData.h"
#include "ui/models/ProfileData.h"

namespace refrain::ui {

struct LoadedProject {
    QString path;
    OpenedProject opened;
    std::shared_ptr<const SeriesData> series;
    std::shared_ptr<const SeriesData> reference; ///< May be null, as may the profile.
    std::shared_ptr<const ProfileData> profile;
    std::vector<std::shared_ptr<const AnswerData>> answers;
    std::optional<CheckpointHeader> unfinished =
        std::nullopt; ///< The latest run on these series that has a checkpoint.
};

class ProjectLoader : public JobLane {
    Q_OBJECT

public:
    /// `source`, unless empty, is where the project's data now lies.
    void open(const QString& path, const QString& source = {});

signals:
    void loaded(const refrain::ui::LoadedProject& project);
    void sourceMissing(const QString& path, const QString& message);
};

} // namespace refrain::ui

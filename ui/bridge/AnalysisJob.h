// What the runners share in running an analysis on a background thread.
#pragma once

#include "engine/study/Analysis.h"
#include "ui/bridge/JobLane.h"

namespace refrain::ui {

/// Runs the recipe with checkpoints, the document's profiles, and progress through `job`. `onNotice` is called on the
/// GUI thread. The result is freed off that thread.
std::shared_ptr<const Result> runInJob(const JobContext& job, const Recipe& recipe, Inputs inputs, DeviceChoice device,
                                       std::shared_ptr<ProfileCache> profiles,
                                       const std::function<void(const QString&)>& onNotice);

} // namespace refrain::ui

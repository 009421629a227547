#include "ui/bridge/AnalysisJob.h"

#include "engine/analyses/Analyses.h"
#include "engine/profile/Checkpoints.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/models/Formatting.h"

namespace refrain::ui {

std::shared_ptr<const Result> runInJob(const JobContext& job, const Recipe& recipe, Inputs inputs, DeviceChoice device,
                                       std::shared_ptr<ProfileCache> profiles,
                                       const std::function<void(const QString&)>& onNotice) {
    const Task task{
        .device = device,
        .onProgress = job.progressCallback(),
        .stop = job.stop(),
        .onNotice =
            [&](const std::string& text) { job.deliver([onNotice, shown = fromUtf8(text)] { onNotice(shown); }); },
        .job = {.checkpoints = std::make_shared<Checkpoints>()},
        .profiles = std::move(profiles)};
    auto result = makeSharedOffThread<Result>(runAnalysis(recipe, std::move(inputs), task));
    task.job.checkpoints->discard();
    return result;
}

} // namespace refrain::ui

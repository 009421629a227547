#include "ui/bridge/RankedList.h"

#include "engine/analyses/Analyses.h"
#include "ui/bridge/AnalysisJob.h"
#include "ui/bridge/BackgroundDelete.h"

namespace refrain::ui {

void RankedList::want(const Recipe& recipe, const std::shared_ptr<const SeriesData>& series, DeviceChoice device) {
    if (std::exchange(m_recipe, recipe) == recipe && (lane.isBusy() || isSettled())) {
        return;
    }
    lane.start([this, recipe, series, device, study = m_document.study(),
                cache = m_document.profiles()](const JobContext& job) {
        const auto deliver = [&](const std::shared_ptr<const Result>& result, bool partial, bool isNew) {
            job.deliver([this, isNew, data = makeSharedOffThread<ResultData>(result, series, nullptr, partial)] {
                m_latest = data;
                if (isNew) {
                    m_document.keep(data->result);
                }
                emit changed();
            });
        };
        Inputs inputs = inputsFor(study, recipe);
        if (inputs.earlier && inputs.earlier->recipe == recipe) {
            deliver(inputs.earlier, false, false);
            return;
        }
        inputs.onPartial = [&](const Result& first) { deliver(std::make_shared<const Result>(first), true, false); };
        deliver(runInJob(job, recipe, std::move(inputs), device, cache,
                         [this](const QString& text) { emit noticed(text); }),
                false, true);
    });
}

void RankedList::clear() {
    m_recipe.reset();
    m_latest = nullptr;
    lane.abandon();
}

} // namespace refrain::ui

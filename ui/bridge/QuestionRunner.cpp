#include "ui/bridge/QuestionRunner.h"

#include "engine/profile/Checkpoints.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/models/Formatting.h"

namespace refrain::ui {

QuestionRunner::QuestionRunner(Workspace& workspace) : m_workspace(workspace) {
    connect(&workspace, &Workspace::seriesChanged, this, &JobLane::abandon);
}

void QuestionRunner::ask(const Question& question, std::shared_ptr<const SeriesData> other, DeviceChoice device) {
    start([this, question, device, other = std::move(other), data = m_workspace.series(),
           profile = m_workspace.profile(), forecast = m_workspace.keptAnswer(QuestionKind::Forecast),
           notes = m_workspace.annotations().notes](const JobContext& job) {
        const auto deliver = [&](Answer answer, bool partial) {
            job.deliver(
                [this, shown = makeSharedOffThread<AnswerData>(std::make_shared<const Answer>(std::move(answer)), data,
                                                               other, partial)] { m_workspace.setAnswer(shown); });
        };
        const bool hasModel = forecast && !forecast->answer->model.empty();
        const ForecastModel model = hasModel ? modelFromBytes(forecast->answer->model) : ForecastModel();
        const Subject subject{.series = data->series,
                              .other = other ? std::optional(other->series) : std::nullopt,
                              .profile = profile ? &profile->result : nullptr,
                              .model = hasModel ? &model : nullptr,
                              .notes = notes,
                              .onPartial = [&](Answer soFar) { deliver(std::move(soFar), true); }};
        const auto notice = [&](const std::string& text) {
            job.deliver([this, shown = fromUtf8(text)] { emit noticed(shown); });
        };
        const Task task{device,     0,      job.progressCallback(),
                        job.stop(), notice, {.checkpoints = std::make_shared<Checkpoints>()}};
        deliver(refrain::ask(subject, question, task), false);
        task.job.checkpoints->discard();
    });
}

} // namespace refrain::ui

// Answers the question that is being explored, and puts the answer into the workspace as it grows.
#pragma once

#include "ui/bridge/JobLane.h"
#include "ui/models/Workspace.h"

namespace refrain::ui {

class QuestionRunner : public JobLane {
    Q_OBJECT

public:
    explicit QuestionRunner(Workspace& workspace);

    /// `other` is the series to compare with, or the pattern; it may be null.
    void ask(const Question& question, std::shared_ptr<const SeriesData> other, DeviceChoice device);

signals:
    void noticed(const QString& notice);

private:
    Workspace& m_workspace;
};

} // namespace refrain::ui

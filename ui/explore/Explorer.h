// Decides what to ask, and when: it keeps the answer on show in step with the controls, the window and the masks.
#pragma once

#include "ui/models/Workspace.h"

namespace refrain::ui {

struct AppContext;
class QuestionControls;

class Explorer : public QObject {
    Q_OBJECT

public:
    /// Belongs to `controls`.
    Explorer(AppContext& context, QuestionControls& controls);

    /// Without `again`, an answer that is already kept for this very question is shown instead.
    void ask(bool again = false);

    /// Why there is no answer. Empty when there is one, or one is on its way.
    [[nodiscard]] const QString& obstacle() const { return m_obstacle; }

signals:
    void obstacleChanged();

private:
    void open(QuestionKind kind);
    void lookFor(std::optional<RowRange> rows, std::optional<double> similarity = std::nullopt);
    [[nodiscard]] Question completed(Question question) const;
    void setObstacle(const QString& obstacle);

    AppContext& m_context;
    QuestionControls& m_controls;
    std::optional<Question> m_asked;
    QString m_obstacle;
    bool m_hasNewModel = false; ///< Trained since the anomalies were last ranked.
};

} // namespace refrain::ui

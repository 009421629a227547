// The few choices that the question being explored has.
#pragma once

#include "ui/models/Workspace.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QMenu;
class QSlider;
class QSpinBox;

namespace refrain::ui {

struct AppContext;

class QuestionControls : public QWidget {
    Q_OBJECT

public:
    explicit QuestionControls(AppContext& context);

    /// Shows the controls of the question's kind, with its values.
    void setQuestion(const Question& question);

    /// The one that was set, with what the controls now say.
    [[nodiscard]] Question question() const;

signals:
    void changed();

private:
    void listChannels();

    AppContext& m_context;
    Question m_question;
    QLabel* m_similarityCaption;
    QSlider* m_similarity;
    QComboBox* m_measure;
    QSpinBox* m_neighbours;
    QSpinBox* m_count;
    QSpinBox* m_shortest;
    QSpinBox* m_longest;
    QMenu* m_channels;
    std::vector<std::pair<QWidget*, std::vector<QuestionKind>>> m_uses;
};

/// Where the similarity slider starts when nothing suggests another place.
inline constexpr double usualSimilarity = 0.8;

} // namespace refrain::ui

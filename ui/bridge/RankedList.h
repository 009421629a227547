// One of the main lists as its analysis gives it, kept in step with the study.
#pragma once

#include "ui/bridge/JobLane.h"
#include "ui/bridge/StudyDocument.h"

namespace refrain::ui {

class RankedList : public QObject {
    Q_OBJECT

public:
    explicit RankedList(StudyDocument& document) : m_document(document) {}

    /// Takes the study's result if it has this recipe, and otherwise computes it.
    void want(const Recipe& recipe, const std::shared_ptr<const SeriesData>& series, DeviceChoice device);
    void clear();

    /// Absent when none is wanted.
    [[nodiscard]] const std::optional<Recipe>& recipe() const { return m_recipe; }

    /// May be null, a first list, or from before the settings changed.
    [[nodiscard]] const std::shared_ptr<const ResultData>& latest() const { return m_latest; }
    [[nodiscard]] bool isSettled() const {
        return m_latest && !m_latest->partial && m_latest->result->recipe == m_recipe;
    }

    JobLane lane;

signals:
    void changed();
    void noticed(const QString& notice);

private:
    StudyDocument& m_document;
    std::optional<Recipe> m_recipe;
    std::shared_ptr<const ResultData> m_latest;
};

} // namespace refrain::ui

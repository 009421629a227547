// An answer made ready for drawing. Built on a background thread, and never changed afterwards.
#pragma once

#include "engine/questions/Answer.h"
#include "ui/models/Highlight.h"

#include <QImage>

namespace refrain::ui {

struct AnswerData {
    AnswerData(std::shared_ptr<const Answer> given, std::shared_ptr<const SeriesData> about,
               std::shared_ptr<const SeriesData> second = nullptr, bool growing = false);

    [[nodiscard]] QuestionKind kind() const { return answer->question.kind; }
    [[nodiscard]] bool hasCurveOrPan() const { return curve.size() > 0 || !pan.isNull(); }

    /// The entry's stretch with whatever it is compared with.
    [[nodiscard]] Highlight highlightOf(std::size_t entry) const;

    std::shared_ptr<const Answer> answer;
    std::shared_ptr<const SeriesData> series;
    std::shared_ptr<const SeriesData> other; ///< Where matches that are elsewhere lie; may be null.
    bool partial;
    MinMaxPyramid curve;                                        ///< The first; empty when there is none.
    std::vector<MinMaxPyramid> overlays;                        ///< The curves after it that go over the series.
    std::vector<std::shared_ptr<const MinMaxPyramid>> channels; ///< One for each of the question's columns.
    QImage pan;                                                 ///< The longest window at the top.
};

} // namespace refrain::ui

// What a question is answered with. Result has taken its place.
#pragma once

#include "engine/algorithms/PanProfile.h"
#include "engine/forecast/Training.h"
#include "engine/questions/Question.h"
#include "engine/study/Curve.h"

#include <string>

namespace refrain {

enum class EntryRole { Repeat, Anomaly, Plain };

/// A stretch of the series, and what was found there.
struct Entry {
    std::string label;
    EntryRole role = EntryRole::Plain;
    std::int64_t position = 0;
    std::int64_t length = 0;
    double value = 0;
    std::string detail = {};
    std::vector<std::int64_t> matches = {}; ///< Where the stretches that it is compared with start.
    bool matchesAreElsewhere = false;       ///< They lie in the other series.
    std::vector<std::size_t> columns = {};  ///< The channels that take part; empty for the series' own column.
};

struct Answer {
    Question question;
    std::string summary = {};
    std::string valueName = {}; ///< Empty when the entries have no value.
    std::vector<Entry> entries = {};
    std::vector<Curve> curves = {};
    std::vector<PanRow> pan = {};
    std::vector<LossPoint> loss = {};
    std::string model = {}; ///< From modelToBytes().
    std::vector<std::string> notices = {};
};

/// "Find similar", "Regimes".
std::string_view titleOf(QuestionKind kind);

} // namespace refrain

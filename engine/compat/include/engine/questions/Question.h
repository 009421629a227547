// What can be asked of a series beyond its profile. Recipe has taken its place.
#pragma once

#include "engine/algorithms/Discords.h"
#include "engine/io/OptionNames.h"

#include <optional>
#include <vector>

namespace refrain {

enum class QuestionKind {
    Windows,
    Similar,
    Discords,
    Anomalies,
    Forecast,
    Compare,
    Regimes,
    Chain,
    Snippets,
    Channels,
    Missing,
    Notes
};

inline constexpr OptionNames<QuestionKind, 12> questionNames{{
    {"windows", QuestionKind::Windows},
    {"similar", QuestionKind::Similar},
    {"discords", QuestionKind::Discords},
    {"anomalies", QuestionKind::Anomalies},
    {"forecast", QuestionKind::Forecast},
    {"compare", QuestionKind::Compare},
    {"regimes", QuestionKind::Regimes},
    {"chain", QuestionKind::Chain},
    {"snippets", QuestionKind::Snippets},
    {"channels", QuestionKind::Channels},
    {"missing", QuestionKind::Missing},
    {"notes", QuestionKind::Notes},
}};

/// A kind ignores the members that it has no use for.
struct Question {
    QuestionKind kind = QuestionKind::Discords;
    std::int64_t window = 0;
    FindingOptions picking = {};
    /// Similar: the pattern. Compare and Forecast: the rows that are normal. Windows: from the first window up to but
    /// not including the last.
    std::optional<RowRange> range = std::nullopt;
    /// Similar: lists every match this close, in place of the top ones.
    std::optional<double> leastCorrelation = std::nullopt;
    DiscordMeasure measure = DiscordMeasure::Shape;
    int neighbours = 2;                    ///< For DiscordMeasure::KthNeighbour.
    int count = 0;                         ///< Of regimes, snippets or windows; 0 leaves it to Refrain.
    std::vector<std::size_t> columns = {}; ///< Channels: numeric columns of the table; empty for all.

    bool operator==(const Question&) const = default;
};

} // namespace refrain

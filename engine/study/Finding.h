// A stretch of a series and what was found there: a row of any table of a result.
#pragma once

#include "engine/series/Series.h"
#include "engine/study/Annotations.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace refrain {

/// One value of a field, or none. A project stores the alternative's number, so new ones go at the end.
using Cell = std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<std::int64_t>,
                          std::vector<double>, std::vector<std::string>>;

/// The values of the fields that an analysis declares for itself, by their keys.
using Cells = std::map<std::string, Cell, std::less<>>;

/// `fallback` when there is no such cell of that type.
template <typename Value>
Value cellOr(const Cells& cells, std::string_view key, const Value& fallback) {
    const auto found = cells.find(key);
    return found != cells.end() && std::holds_alternative<Value>(found->second) ? std::get<Value>(found->second)
                                                                                : fallback;
}

enum class FindingKind { Repeat, Anomaly, Plain };

/// What the analyst has said of a finding, through an event on it.
struct EventMark {
    std::string label;
    Verdict verdict = Verdict::Open;
};

/// Where a finding lies that is not on the series. Its position is then in that file, and its matches are here.
struct Outside {
    std::string file;
    std::optional<std::size_t> other = std::nullopt; ///< Its place among Recipe::others(), if it is one of those.
    std::string time = {};                           ///< Of its start. Empty when the file has no times.
};

struct Finding {
    std::string label = {};
    FindingKind kind = FindingKind::Plain;
    std::int64_t position = 0;
    std::int64_t length = 0;
    double value = 0;
    std::vector<std::string> reasons = {};

    std::vector<std::int64_t> matches = {};           ///< Where the stretches that it is compared with start.
    bool matchesAreElsewhere = false;                 ///< They lie in the other series.
    std::vector<std::size_t> channels = {};           ///< The columns that take part together, the most telling first.
    std::vector<std::int64_t> onsets = {};            ///< Where it starts in each of those. Empty when that is unknown.
    std::optional<std::size_t> column = std::nullopt; ///< The one that it lies in, when that may not be the series'.
    std::optional<Outside> outside = std::nullopt;

    Cells cells = {};
    std::vector<Finding> parts = {};                   ///< What it is made of, such as its pieces of evidence.
    std::vector<std::optional<EventMark>> events = {}; ///< From withEventLabels(), for each of starts(). Is not saved.

    [[nodiscard]] RowRange rows() const { return {position, position + length}; }

    /// Its own position, and then its matches.
    [[nodiscard]] std::vector<std::int64_t> starts() const;

    /// Of the one at that place among starts(). It may have a length of its own, in the cell "lengths".
    [[nodiscard]] RowRange rowsOf(std::size_t occurrence) const;

    /// From a cell with an element for each of starts(). None without it.
    template <typename Element>
    [[nodiscard]] Cell ofOccurrence(std::string_view key, std::size_t occurrence) const {
        const auto found = cells.find(key);
        const auto* list = found == cells.end() ? nullptr : std::get_if<std::vector<Element>>(&found->second);
        return list != nullptr && occurrence < list->size() ? Cell((*list)[occurrence]) : Cell();
    }

    [[nodiscard]] std::optional<EventMark> eventAt(std::size_t occurrence) const {
        return occurrence < events.size() ? events[occurrence] : std::nullopt;
    }

    /// `channels` in the order in which they show it.
    [[nodiscard]] std::vector<std::size_t> channelsByOnset() const;

    /// The reasons, as one text.
    [[nodiscard]] std::string detail() const;

    /// The column whose values show it.
    [[nodiscard]] std::size_t columnIn(const Series& series) const;

    /// The column of `other` in which matches that are elsewhere lie. One of several is found there by its label.
    [[nodiscard]] std::size_t columnIn(const Series& series, const Series& other) const;

    /// The label of its row among Result::kinds(). Empty when it belongs to none.
    [[nodiscard]] std::string kindLabel() const { return cellOr(cells, "kind", std::string()); }
};

/// The labels of channelsByOnset(): "flow, pressure".
std::string onsetsText(const Series& series, const Finding& finding);

/// " Seen first in: flow, pressure." Empty unless it starts in several columns.
std::string onsetsSentence(const Series& series, const Finding& finding);

/// The reasons, after the name of its column if it has one of its own, and before its onsets.
std::string remarkOn(const Series& series, const Finding& finding);

} // namespace refrain

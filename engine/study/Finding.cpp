#include "engine/study/Finding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace refrain {

std::vector<std::int64_t> Finding::starts() const {
    std::vector<std::int64_t> all = matches;
    all.insert(all.begin(), position);
    return all;
}

RowRange Finding::rowsOf(std::size_t occurrence) const {
    const std::int64_t start = occurrence == 0 ? position : matches.at(occurrence - 1);
    const Cell own = ofOccurrence<std::int64_t>("lengths", occurrence);
    return {start, start + (own == Cell() ? length : std::get<std::int64_t>(own))};
}

std::vector<std::size_t> Finding::channelsByOnset() const {
    std::vector<std::size_t> ordered = channels;
    if (onsets.size() == channels.size()) {
        std::ranges::stable_sort(ordered, {}, [&](std::size_t each) {
            return onsets[std::ranges::find(channels, each) - channels.begin()];
        });
    }
    return ordered;
}

std::string Finding::detail() const {
    return fmt::to_string(fmt::join(reasons, " "));
}

std::size_t Finding::columnIn(const Series& series) const {
    const std::size_t own = column.value_or(channels.empty() ? series.column() : channels.front());
    return series.table().columns[own].role == ColumnRole::Numeric ? own : series.column();
}

std::size_t Finding::columnIn(const Series& series, const Series& other) const {
    return channels.empty()
               ? other.column()
               : other.table().numericColumnLabelled(series.table().label(columnIn(series))).value_or(other.column());
}

std::string onsetsText(const Series& series, const Finding& finding) {
    std::string text;
    for (const std::size_t column : finding.channelsByOnset()) {
        text += (text.empty() ? "" : ", ") + series.table().label(column);
    }
    return text;
}

std::string onsetsSentence(const Series& series, const Finding& finding) {
    return finding.onsets.size() > 1 ? " Seen first in: " + onsetsText(series, finding) + '.' : "";
}

std::string remarkOn(const Series& series, const Finding& finding) {
    return (finding.column ? series.table().label(*finding.column) + ": " : "") + finding.detail() +
           onsetsSentence(series, finding);
}

} // namespace refrain

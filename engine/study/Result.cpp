#include "engine/study/Result.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace refrain {

std::vector<std::int64_t> Finding::starts() const {
    std::vector<std::int64_t> all = matches;
    all.insert(all.begin(), position);
    return all;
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

std::string onsetsText(const Series& series, const Finding& finding) {
    std::string text;
    for (const std::size_t column : finding.channelsByOnset()) {
        text += (text.empty() ? "" : ", ") + series.table().label(column);
    }
    return text;
}

std::optional<SeriesDef> Recipe::other() const {
    for (const auto& [name, value] : settings.values) {
        if (const auto* def = std::get_if<SeriesDef>(&value)) {
            return *def;
        }
    }
    return std::nullopt;
}

std::vector<SeriesDef> Recipe::others() const {
    std::vector<SeriesDef> all;
    for (const auto& [name, value] : settings.values) {
        if (const auto* defs = std::get_if<std::vector<SeriesDef>>(&value)) {
            all.insert(all.end(), defs->begin(), defs->end());
        }
    }
    return all;
}

std::vector<std::int64_t> Result::positions() const {
    std::vector<std::int64_t> all(findings.size());
    std::ranges::transform(findings, all.begin(), &Finding::position);
    return all;
}

Finding& Result::add(std::string_view prefix, Finding finding) {
    const auto hasPrefix = [&](const Finding& other) { return other.label.starts_with(prefix); };
    const std::ptrdiff_t before = prefix.empty() ? std::ssize(findings) : std::ranges::count_if(findings, hasPrefix);
    finding.label = fmt::format("{}{}", prefix, before + 1);
    return findings.emplace_back(std::move(finding));
}

} // namespace refrain

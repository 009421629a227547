#include "engine/study/Result.h"

#include <algorithm>
#include <iterator>

namespace refrain {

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

std::int64_t RowScores::peakIn(RowRange stretch) const {
    const std::span<const double> own = std::span(rows).subspan(stretch.begin, stretch.size());
    const auto first = std::ranges::max_element(own, {}, [](double score) { return std::isnan(score) ? -1 : score; });
    const auto end = std::find_if(first, own.end(), [&](double score) { return score != *first; });
    return stretch.begin + (first - own.begin()) + (end - first) / 2;
}

std::vector<std::int64_t> Result::positions() const {
    std::vector<std::int64_t> all(findings.size());
    std::ranges::transform(findings, all.begin(), &Finding::position);
    return all;
}

Finding& Result::add(std::string_view prefix, Finding finding) {
    const auto hasPrefix = [&](const Finding& other) { return other.label.starts_with(prefix); };
    const std::ptrdiff_t before = prefix.empty() ? std::ssize(findings) : std::ranges::count_if(findings, hasPrefix);
    finding.label = std::string(prefix) + std::to_string(before + 1);
    return findings.emplace_back(std::move(finding));
}

std::span<const Finding> Result::table(std::string_view name) const {
    const auto found = tables.find(name);
    return found != tables.end() ? std::span(found->second) : std::span<const Finding>();
}

std::vector<Finding> Result::ofKind(std::string_view label) const {
    std::vector<Finding> members;
    std::ranges::copy_if(findings, std::back_inserter(members),
                         [&](const Finding& each) { return !label.empty() && each.kindLabel() == label; });
    return members;
}

const Result* Result::part(std::string_view analysis) const {
    const auto found = std::ranges::find(parts, analysis, [](const auto& each) { return each->recipe.analysis; });
    return found != parts.end() ? found->get() : nullptr;
}

} // namespace refrain

#include "engine/batch/OddFiles.h"

#include "engine/batch/FileSummary.h"
#include "engine/core/Words.h"
#include "engine/series/SuggestWindow.h"
#include "engine/series/WindowLength.h"
#include "engine/stats/Moving.h"
#include "engine/stats/Quantile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string_view>

namespace refrain {
namespace {

using Measure = ColumnTraits::Measure;

constexpr std::size_t partsOfFile = 5;
constexpr std::size_t minFilesCompared = 3;
constexpr double deviationsToOdd = 5;
constexpr double maxOddness = 1000;
constexpr double minRegularity = 0.5; ///< Below this, a cycle's length may be chance.

struct TraitRule {
    bool isRatio;
    double visible; ///< The least difference that counts: a logarithm for a ratio, and in spreads for the level.
    std::string_view more;
    std::string_view less;
    std::string_view figure;
};

/// In the order of ColumnTraits::Trait. A later one often follows from an earlier one.
constexpr std::array<TraitRule, ColumnTraits::Count> traitRules{{
    {true, 0.25, "louder", "quieter", "it varies by {}"},
    {false, 0.5, "higher", "lower", "it lies around {}"},
    {true, 0.1, "slower", "faster", "it repeats every {}"},
    {true, 0.25, "rougher", "smoother", "it moves by {} from row to row"},
    {false, 0.5, "more regular", "less regular", "its rhythm has a strength of {}"},
}};

double onScale(std::size_t trait, double value) {
    return traitRules.at(trait).isRatio ? std::log(value + 1e-300) : value;
}

/// The middle one of the file's parts, so that a brief anomaly does not count.
template <typename OfPart>
Measure measureOf(std::size_t trait, std::span<const double> values, const OfPart& ofPart) {
    std::vector<double> parts(partsOfFile);
    for (std::size_t part = 0; part < partsOfFile; ++part) {
        const std::size_t begin = values.size() * part / partsOfFile;
        parts[part] = ofPart(values.subspan(begin, values.size() * (part + 1) / partsOfFile - begin));
    }
    return {medianOf(parts), (onScale(trait, quantileOf(parts, 0.75)) - onScale(trait, quantileOf(parts, 0.25))) / 2};
}

/// Of `term` for each value and the one `lag` before it, where that is finite.
template <typename Term>
double meanOfPairs(std::span<const double> values, std::size_t lag, const Term& term) {
    double mean = absent;
    double count = 0;
    for (std::size_t row = lag; row < values.size(); row += (values.size() / 50'000) | 1U) {
        if (const double each = term(values[row], values[row - lag]); std::isfinite(each)) {
            mean = ++count == 1 ? each : mean + (each - mean) / count;
        }
    }
    return mean;
}

double squaredStep(double value, double before) {
    return (value - before) * (value - before);
}

/// The length in rows, and how much better the values match one cycle back than half a cycle back, from 0 to 1.
std::pair<double, double> cycleOf(std::span<const double> values) {
    const WindowSuggestion best = std::ranges::max(suggestWindows(values), {}, &WindowSuggestion::strength);
    if (!best.isPeriod) {
        return {absent, 0};
    }
    const auto regularityAt = [&](double lag) {
        return std::fmax(1 - meanOfPairs(values, std::llround(lag), squaredStep) /
                                 meanOfPairs(values, std::llround(lag / 2), squaredStep),
                         0.0);
    };
    // Chance decides which multiple of a cycle matches best.
    const auto longest = static_cast<double>(best.window);
    const double regularity = regularityAt(longest);
    double cycles = std::min(std::floor(longest / 3), 8.0);
    while (cycles > 1 && regularityAt(longest / cycles) < 0.8 * regularity) {
        --cycles;
    }
    return {regularity >= minRegularity ? longest / cycles : absent, regularity};
}

/// What most files have of one trait of one column.
struct Bulk {
    double value = absent;
    double deviation = 0; ///< On the trait's scale.
};

Bulk bulkOf(std::size_t trait, std::span<const ColumnTraits* const> files) {
    std::vector<double> values;
    std::vector<double> scatters;
    for (const ColumnTraits* file : files) {
        if (const Measure& measure = file->measures.at(trait); std::isfinite(measure.value)) {
            values.push_back(measure.value);
            scatters.push_back(measure.scatter);
        }
    }
    if (values.size() < std::max(minFilesCompared, files.size() / 2 + 1)) {
        return {};
    }
    const double usual = interpolatedMedian(values);
    for (double& value : values) {
        value = std::abs(onScale(trait, value) - onScale(trait, usual));
    }
    // A few files may well agree by chance.
    const double doubt = 1 + 4 / static_cast<double>(values.size() - 2);
    return {usual, std::max(1.4826 * interpolatedMedian(values) * doubt, medianOf(scatters))};
}

using Bulks = std::array<Bulk, ColumnTraits::Count>;

double oddnessOf(std::size_t trait, const ColumnTraits& own, const Bulks& bulks) {
    const Measure& measure = own.measures.at(trait);
    const Bulk& bulk = bulks.at(trait);
    const double unit = trait == ColumnTraits::Level
                            ? std::max(own.measures[ColumnTraits::Spread].value, bulks[ColumnTraits::Spread].value)
                            : 1;
    const double limit = std::max(
        {deviationsToOdd * std::max(bulk.deviation, measure.scatter), traitRules.at(trait).visible * unit, 1e-300});
    const double oddness = std::abs(onScale(trait, measure.value) - onScale(trait, bulk.value)) / limit;
    return std::isnan(oddness) ? 0 : std::min(oddness, maxOddness);
}

std::string sentenceOn(std::size_t trait, const ColumnTraits& own, double usual) {
    const double value = own.measures.at(trait).value;
    // Enough to show the difference.
    const double digits = 3 + std::log10(std::max(std::abs(value), std::abs(usual)) / std::abs(value - usual));
    const auto text = [&](double number) {
        const double rounded =
            numberFrom<double>(fmt::format("{:.{}g}", number, static_cast<int>(std::clamp(digits, 3.0, 15.0))))
                .value_or(number);
        if (trait != ColumnTraits::Cycle) {
            return fmt::format("{}", rounded);
        }
        return own.isInSeconds ? durationText(number) : fmt::format("{} rows", rounded);
    };
    const TraitRule& rule = traitRules.at(trait);
    return fmt::format("\"{}\" is {} than in most files: {}, where {} is usual.", own.column,
                       value > usual ? rule.more : rule.less, fmt::format(fmt::runtime(rule.figure), text(value)),
                       text(usual));
}

} // namespace

ColumnTraits traitsOf(const Series& series) {
    using enum ColumnTraits::Trait;
    using Part = std::span<const double>;
    const Part values = series.values();
    const std::optional<double> step =
        series.table().time.hasTimestamps() || series.table().time.isInSeconds ? secondsPerRow(series) : std::nullopt;
    ColumnTraits traits{.column = series.name(), .isInSeconds = step.has_value()};
    traits.measures[Level] = measureOf(
        Level, values, [](Part part) { return meanOfPairs(part, 0, [](double value, double) { return value; }); });
    traits.measures[Spread] = measureOf(Spread, values, [level = traits.measures[Level].value](Part part) {
        return std::sqrt(meanOfPairs(part, 0, [level](double value, double) { return squaredStep(value, level); }));
    });
    traits.measures[Roughness] =
        measureOf(Roughness, values, [](Part part) { return std::sqrt(meanOfPairs(part, 1, squaredStep)); });
    const auto [cycle, regularity] = cycleOf(values);
    traits.measures[Cycle] = {cycle * step.value_or(1), 0.5 / cycle / deviationsToOdd}; // It is in whole rows.
    traits.measures[Regularity] = {regularity};
    return traits;
}

void compareFiles(std::span<FileSummary> summaries) {
    std::map<std::string_view, std::vector<const ColumnTraits*>> columns;
    for (const FileSummary& summary : summaries) {
        for (const ColumnTraits& own : summary.traits) {
            columns[own.column].push_back(&own);
        }
    }
    std::map<std::string_view, Bulks> bulks;
    for (const auto& [column, files] : columns) {
        for (std::size_t trait = 0; trait < ColumnTraits::Count; ++trait) {
            bulks[column].at(trait) = bulkOf(trait, files);
        }
    }
    for (FileSummary& summary : summaries) {
        std::multimap<double, std::string, std::greater<>> reasons;
        summary.oddness = 0;
        for (const ColumnTraits& own : summary.traits) {
            const Bulks& usual = bulks[own.column];
            std::array<double, ColumnTraits::Count> oddness{};
            for (std::size_t trait = 0; trait < oddness.size(); ++trait) {
                oddness.at(trait) = oddnessOf(trait, own, usual);
            }
            const double most = std::ranges::max(oddness);
            if (most > summary.oddness) {
                summary.oddness = most;
                summary.oddest = static_cast<std::size_t>(&own - summary.traits.data());
            }
            const auto told = static_cast<std::size_t>(
                std::ranges::find_if(oddness, [&](double each) { return each > std::max(most / 3, 1.0); }) -
                oddness.begin());
            if (told < oddness.size()) {
                reasons.emplace(most, sentenceOn(told, own, usual.at(told).value));
            }
        }
        summary.oddReasons.clear();
        for (auto& [oddness, reason] : reasons) {
            summary.oddReasons.push_back(std::move(reason));
        }
    }
}

} // namespace refrain

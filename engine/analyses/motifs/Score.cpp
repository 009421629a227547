#include "engine/analyses/motifs/Score.h"

#include <algorithm>
#include <cmath>

namespace refrain::motifs {
namespace {

constexpr std::size_t maxMatchesWeighed = 16;
constexpr std::size_t maxCarryingColumns = 64;
constexpr double minCarriedSurprise = 4;

/// A set's score is a product of powers. These were set on the data that docs/using/motifs.md names.
constexpr double contrastPower = 0.75;
constexpr double lengthPower = 0.45;
constexpr double columnsPower = 0.25;
constexpr double halfwayCount = 8; ///< Further occurrences add less and less, or a background's cycle would always win.
constexpr double fullComplexity = 0.5;
constexpr double minTrust = 0.05;

RowRange rowsOf(const Candidate& set, std::size_t occurrence) {
    return {set.positions[occurrence], set.positions[occurrence] + set.length};
}

/// The share of its variance that neither a straight line nor one step explains.
double complexityOf(const Paa& paa) {
    const auto points = static_cast<double>(paa.size());
    double explained = std::pow(paa.dot(Paa::LinSpaced(paa.size(), -1, 1).normalized()), 2);
    double sum = 0;
    for (Eigen::Index before = 1; before < paa.size(); ++before) {
        sum += paa[before - 1];
        explained = std::max(explained, sum * sum * points / static_cast<double>(before * (paa.size() - before)));
    }
    return std::max(1 - explained, 0.0);
}

} // namespace

double contrastOf(double own, double next) {
    constexpr double negligible = 0.015;
    return std::log((1 + negligible - next) / (1 + negligible - own));
}

double surpriseOf(const Paa& pattern, const Paa& other) {
    const Eigen::Index steps = pattern.size() - 1;
    const double memory = std::min(1.0, (1 - (pattern.tail(steps) - pattern.head(steps)).squaredNorm() / 2) * 1.1);
    const Paa own = pattern.tail(steps) - memory * pattern.head(steps);
    const Paa others = other.tail(steps) - memory * other.head(steps);
    const double correlation = std::clamp(own.normalized().dot(others.normalized()), 0.0, 0.9999);
    return withoutRounding(-static_cast<double>(steps) / 2 * std::log(1 - correlation * correlation));
}

double weigh(const Recording& recording, Candidate& set) {
    const std::size_t weighed = std::min(set.positions.size() - 1, maxMatchesWeighed);
    const auto columns = static_cast<double>(set.columns.size());
    double surprise = 0;
    double complexity = 0;
    double inPaa = 0;
    for (const std::size_t column : set.columns) {
        const Paa pattern = recording.paa(column, rowsOf(set, 0));
        complexity += recording.isDull(column, rowsOf(set, 0)) ? 0 : complexityOf(pattern) / columns;
        inPaa += recording.shareInPaa(column, rowsOf(set, 0)) / columns;
        for (std::size_t match = 1; match <= weighed; ++match) {
            surprise +=
                surpriseOf(pattern, recording.paa(column, rowsOf(set, match * (set.positions.size() - 1) / weighed)));
        }
    }
    // Each occurrence was chosen from many windows, but the more there are, the less choice there was.
    const auto count = static_cast<double>(set.positions.size());
    const double choice = std::log(static_cast<double>(recording.rows()) /
                                   std::max(static_cast<double>(set.length) / paaPoints, 1.0) / count) +
                          2;
    const double each = surprise / static_cast<double>(weighed) / std::sqrt(columns) - choice;
    set.evidence = std::min(count - 1, 2.0 * maxMatchesWeighed) * each - choice -
                   std::log(static_cast<double>(recording.columns()));
    const double trust = std::clamp(set.evidence / (2 * clearEvidence), minTrust, 1.0);
    const double size = (count - 1) / (count + halfwayCount) * std::pow(static_cast<double>(set.length), lengthPower) *
                        std::pow(columns, columnsPower);
    const double interest = inPaa * (std::min(complexity / fullComplexity, 1.0) + 1e-3);
    // As a float, so that scores which only rounding parts are equal.
    return set.score = static_cast<float>(std::pow(set.contrast, contrastPower) * size * interest * trust);
}

bool fillsSeries(const Candidate& set, std::int64_t rows) {
    return 5 * std::ssize(set.positions) * set.length > 3 * rows;
}

std::vector<Candidate> varied(std::vector<Candidate> sets, std::int64_t rows, int most) {
    std::ranges::stable_sort(sets, std::greater(), &Candidate::score);
    std::vector<Candidate> kept;
    std::vector<std::int32_t> longestOver(rows);
    for (Candidate& set : sets) {
        // A longer set that does not stand out sharply is only a better one with its surroundings, or several in a row.
        const bool isSharp = set.contrast >= 1;
        std::int64_t known = 0;
        for (const std::int64_t position : set.positions) {
            known +=
                std::ranges::count_if(std::span(longestOver).subspan(position, set.length), [&](std::int64_t length) {
                    return isSharp ? 5 * length > 2 * set.length : length > 0;
                });
        }
        if (std::ssize(kept) < most && 5 * known < (isSharp ? 2 : 1) * std::ssize(set.positions) * set.length) {
            // A cycle that fills the series must not hide the longer motifs within it.
            const auto hides = static_cast<std::int32_t>(fillsSeries(set, rows) ? set.length : rows);
            for (const std::int64_t position : set.positions) {
                for (std::int32_t& length : std::span(longestOver).subspan(position, set.length)) {
                    length = std::max(length, hides);
                }
            }
            kept.push_back(std::move(set));
        }
    }
    return kept;
}

std::vector<std::size_t> columnsCarrying(const Recording& recording, const Candidate& set) {
    const std::size_t matches = std::min(set.positions.size() - 1, maxMatchesWeighed);
    std::vector<std::pair<double, std::size_t>> agreement;
    for (std::size_t column = 0; column < recording.columns(); ++column) {
        const Paa pattern = recording.paa(column, rowsOf(set, 0));
        double sum = 0;
        for (std::size_t match = 1; match <= matches; ++match) {
            sum += surpriseOf(pattern, recording.paa(column, rowsOf(set, match)));
        }
        agreement.emplace_back(sum, column);
    }
    std::ranges::stable_sort(agreement, std::greater(), &std::pair<double, std::size_t>::first);
    std::vector<std::size_t> columns;
    for (const auto& [sum, column] : agreement) {
        if (columns.empty() ||
            (sum > minCarriedSurprise * static_cast<double>(matches) && columns.size() < maxCarryingColumns)) {
            columns.push_back(column);
        }
    }
    return columns;
}

} // namespace refrain::motifs

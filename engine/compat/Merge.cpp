#include "engine/anomalies/Merge.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain::anomalies {
namespace {

/// Weaker evidence than this is what any series has, so it cannot show that an event goes on.
constexpr double leastTellingScore = 1;

/// Evidence below this share of the strongest is no reason.
constexpr double leastReasonShare = 0.1;

std::string timesText(double factor) {
    return factor < 100 ? fmt::format("{:.1f} times", factor) : "over 100 times";
}

std::string reasonFor(const Evidence& evidence) {
    const std::string times = timesText(evidence.timesUsual);
    switch (evidence.detector) {
    case Detector::Shape:
        return fmt::format("Unusual shape: the closest match to these {} rows is {} as far off as usual.",
                           evidence.length, times);
    case Detector::Plain:
        return fmt::format("Unusual level or size: the closest match to these {} values is {} as far off as usual.",
                           evidence.length, times);
    case Detector::KthNeighbour:
        return fmt::format("Rare shape: the third closest match to these {} rows is {} as far off as usual.",
                           evidence.length, times);
    case Detector::Steps:
        return fmt::format(
            "Unusual jumps: the closest match to the changes in these {} rows is {} as far off as usual.",
            evidence.length, times);
    case Detector::Roughness:
        return fmt::format("Unusually {0}: these {1} rows are {2} as {0} as the typical stretch.",
                           evidence.value > 1 ? "rough" : "smooth", evidence.length,
                           timesText(std::max(evidence.value, 1 / evidence.value)));
    default:
        break;
    }
    return fmt::format("Unexpected: the forecasts of these {} rows miss by {} as much as usual.", evidence.length,
                       times);
}

RowRange rowsOf(const Evidence& evidence) {
    return {evidence.position, evidence.position + evidence.length};
}

/// Takes all evidence for the same event as the strongest out of `left`, and returns the best of each detector.
std::vector<Evidence> takeEvent(std::vector<Evidence>& left) {
    const Evidence lead = left.front();
    RowRange event = rowsOf(lead);
    const auto touchesEvent = [&](const Evidence& other) {
        const std::int64_t margin = std::min(lead.length, other.length) / 2;
        return !rowsOf(other).within({event.begin - margin, event.end + margin}).empty();
    };
    for (RowRange before; before != event;) {
        before = event;
        for (const Evidence& other : left) {
            if (other.score >= std::max(leastTellingScore, lead.score / 4) && touchesEvent(other)) {
                event = {std::min(event.begin, other.position), std::max(event.end, rowsOf(other).end)};
            }
        }
    }
    std::vector<Evidence> taken;
    for (const Evidence& other : left) {
        const bool supports =
            other.score >= leastTellingScore ? touchesEvent(other) : !rowsOf(other).within(rowsOf(lead)).empty();
        if (supports && other.score >= leastReasonShare * lead.score &&
            std::ranges::count(taken, other.detector, &Evidence::detector) == 0) {
            taken.push_back(other);
        }
    }
    std::erase_if(left, touchesEvent);
    return taken;
}

} // namespace

std::vector<Anomaly> mergeEvidence(std::vector<Evidence> evidence) {
    std::ranges::stable_sort(evidence, std::greater(), &Evidence::score);
    std::vector<Anomaly> merged;
    while (!evidence.empty()) {
        Anomaly anomaly{evidence.front().position, evidence.front().length, 0, {}, {}};
        anomaly.evidence = takeEvent(evidence);
        double weight = 1;
        for (const Evidence& piece : anomaly.evidence) {
            anomaly.score += weight * piece.score;
            anomaly.rarity += weight * piece.rarity;
            anomaly.reasons.push_back(reasonFor(piece));
            weight /= 2;
        }
        merged.push_back(std::move(anomaly));
    }
    std::ranges::stable_sort(merged, std::greater(), &Anomaly::score);
    return merged;
}

} // namespace refrain::anomalies

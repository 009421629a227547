#include "engine/anomalies/Events.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace refrain::anomalies {
namespace {

constexpr std::int64_t shortestEvent = 3;
constexpr double leastReasonShare = 0.15;

/// A lasting fault's lead, as a logarithm: from the first it is listed, and from the second it explains whatever else
/// was seen within it.
constexpr double listedLead = 1.3;
constexpr double establishedLead = 1.9;
constexpr double scorePerLead = 9;
constexpr double leadPerEdge = 0.5;
constexpr double clearEdgeScore = 10;

bool overlap(RowRange a, RowRange b) {
    return !a.within(b).empty();
}

RowRange widened(RowRange rows, std::int64_t margin) {
    return {rows.begin - margin, rows.end + margin};
}

/// Sums the strengths for each detector, on its strongest sign.
std::vector<Sign> bestOfEachDetector(std::vector<Sign> signs) {
    std::ranges::stable_sort(signs, std::greater(), &Sign::strength);
    std::vector<Sign> best;
    for (const Sign& sign : signs) {
        const auto same =
            std::ranges::find(best, detectorOf(sign.cue), [](const Sign& own) { return detectorOf(own.cue); });
        if (same == best.end()) {
            best.push_back(sign);
        } else {
            same->strength += sign.strength;
        }
    }
    std::ranges::stable_sort(best, std::greater(), &Sign::strength);
    std::erase_if(
        best, [least = leastReasonShare * best.front().strength](const Sign& sign) { return sign.strength < least; });
    return best;
}

/// The stretch around the anchor's middle where the signs lie at least half as thick as they do there. A long window
/// says less about any one of its rows.
RowRange extentAround(const Sign& anchor, std::span<const Sign> signs) {
    const auto thicknessAt = [&](std::int64_t row) {
        double sum = 0;
        for (const Sign& sign : signs) {
            sum += overlap(sign.rows, {row, row + 1})
                       ? sign.strength / std::pow(static_cast<double>(sign.rows.size()), 0.25)
                       : 0;
        }
        return sum;
    };
    const double least = thicknessAt(anchor.middle()) / 2;
    RowRange extent{anchor.middle(), anchor.middle() + 1};
    for (RowRange before; before != extent;) {
        before = extent;
        // The thickness changes only where a sign starts or ends.
        RowRange next{0, std::numeric_limits<std::int64_t>::max()};
        for (const Sign& sign : signs) {
            for (const std::int64_t edge : {sign.rows.begin, sign.rows.end}) {
                next.begin = edge < extent.begin ? std::max(next.begin, edge) : next.begin;
                next.end = edge > extent.end ? std::min(next.end, edge) : next.end;
            }
        }
        extent.begin = extent.begin > 0 && thicknessAt(extent.begin - 1) > least ? next.begin : extent.begin;
        extent.end = thicknessAt(extent.end) > least ? next.end : extent.end;
    }
    return extent;
}

/// Whether one row, with its two neighbours, is all that stands out in `rows`.
bool isLoneSpike(const Signal& signal, const Sign& sign, RowRange rows) {
    if (sign.cue != Cue::Spike || !overlap(sign.rows, rows)) {
        return false;
    }
    rows = widened(rows, 16).within({0, signal.rows.count});
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        if (std::abs(row - sign.rows.begin) > 1 && 3 * std::abs(signal.values[row]) > sign.value) {
            return false;
        }
    }
    return true;
}

/// As much of `wanted` as is free, around its row `middle`. Empty if that is too short.
RowRange freeRows(const Signal& signal, std::span<const Event> events, RowRange wanted, std::int64_t middle) {
    const auto isFree = [&](std::int64_t row) {
        const RowRange one{row, row + 1};
        return row >= 0 && row < signal.rows.judged && !signal.isMasked(one) && !signal.rows.touchesNormal(one) &&
               std::ranges::none_of(events, [&](const Event& event) { return overlap(event.rows, one); });
    };
    RowRange rows{middle, middle};
    while (rows.end < std::max(wanted.end, middle + 2) && isFree(rows.end)) {
        ++rows.end;
    }
    while (!rows.empty() && (rows.begin > wanted.begin || rows.size() < shortestEvent) && isFree(rows.begin - 1)) {
        --rows.begin;
    }
    while (!rows.empty() && rows.size() < shortestEvent && isFree(rows.end)) {
        ++rows.end;
    }
    return rows.size() < shortestEvent ? RowRange() : rows;
}

class BriefEvents {
public:
    BriefEvents(const Signal& signal, std::span<const Reading> readings)
        : m_signal(signal), m_signs(signsOf(signal, readings)) {}

    std::vector<Event> take(int most, double weight) {
        std::vector<Event> events;
        std::vector<std::pair<double, Sign>> queue;
        queue.reserve(m_signs.all.size());
        for (const Sign& sign : m_signs.all) {
            queue.emplace_back(m_signs.scoreAt(sign), sign);
        }
        // A score can only fall as signs are used up, so only the leader need be scored again.
        while (std::ssize(events) < most && !queue.empty()) {
            const auto leader = std::ranges::max_element(queue, {}, &std::pair<double, Sign>::first);
            const Sign anchor = leader->second;
            const double score = m_signs.scoreAt(anchor);
            if (std::exchange(leader->first, score) > score) {
                continue;
            }
            const auto [event, reach] = eventAt(anchor, events);
            const auto isUsed = [&, rows = reach](const Sign& sign) {
                return sign.covers(anchor.middle()) || overlap(rows, {sign.middle(), sign.middle() + 1});
            };
            std::erase_if(m_signs.all, isUsed);
            std::erase_if(queue, [&](const auto& entry) { return isUsed(entry.second); });
            if (!event.rows.empty()) {
                // Keeps the order, and stays above 0.
                events.emplace_back(event).score = weight * (score > 30 ? score : std::log1p(std::exp(score)));
            }
        }
        return events;
    }

private:
    /// With the rows in which no other event is sought.
    [[nodiscard]] std::pair<Event, RowRange> eventAt(const Sign& anchor, std::span<const Event> earlier) const {
        std::vector<Sign> parts;
        for (const Sign& sign : m_signs.all) {
            if (sign.covers(anchor.middle())) {
                parts.emplace_back(sign).strength = m_signs.partOf(sign);
            }
        }
        const RowRange extent = extentAround(anchor, parts);
        RowRange reach = extent;
        const double strongest = std::ranges::max(parts, {}, &Sign::strength).strength;
        for (const Sign& sign : parts) {
            if (sign.strength > strongest / 4 && sign.rows.size() <= std::max<std::int64_t>(4 * extent.size(), 256)) {
                reach = {std::min(reach.begin, sign.rows.begin), std::max(reach.end, sign.rows.end)};
            }
        }
        Event event{freeRows(m_signal, earlier, extent, anchor.middle()), 0, false, false, bestOfEachDetector(parts)};
        // Every window around a spike sees it, but says less plainly what and where it is.
        const auto spike =
            std::ranges::find_if(parts, [&](const Sign& sign) { return isLoneSpike(m_signal, sign, extent); });
        if (spike != parts.end()) {
            event.rows = freeRows(m_signal, earlier, widened(spike->rows, 1), spike->middle());
            event.signs = {*spike};
            event.signs.front().strength =
                std::transform_reduce(parts.begin(), parts.end(), 0.0, std::plus(), std::mem_fn(&Sign::strength));
        }
        return {event, widened(reach, 16)};
    }

    const Signal& m_signal;
    Signs m_signs;
};

double leadOf(const Reading& reading, std::size_t rank, std::int64_t rows) {
    const Spot& spot = reading.spots[rank];
    if (reading.cue == Cue::Stuck) {
        const double common = reading.spots.size() > 3 ? reading.spots[3].value : 0;
        return 1 + std::log((spot.value + reading.negligible) / (common + reading.negligible)) / 1.5;
    }
    const double lead = std::log(1 + spot.value / reading.negligible);
    // A brief shift is as well seen by the windows, and slopes wander more freely than levels.
    const double share = static_cast<double>(spot.rows.size()) / static_cast<double>(rows);
    return lead * std::min(1.0, std::sqrt(share / 0.05)) * (reading.cue == Cue::TrendShift ? 0.7 : 1);
}

/// A shift that the windows also saw begin, or end, is no chance drift.
double leadFromEdges(const Signal& signal, RowRange shift, std::span<const Event> brief) {
    double lead = 0;
    for (const std::int64_t edge : {shift.begin, shift.end}) {
        const auto seen = std::ranges::find_if(brief, [&](const Event& event) {
            return overlap(event.rows, widened({edge, edge}, signal.rows.count / 256 + 8));
        });
        lead += seen == brief.end() ? 0 : leadPerEdge * std::min(seen->score / clearEdgeScore, 1.0);
    }
    return lead;
}

std::vector<Event> lastingEvents(const Signal& signal, std::span<const Reading> readings,
                                 std::span<const Event> brief) {
    std::vector<Event> events;
    for (const Reading& reading : readings) {
        for (std::size_t rank = 0; reading.window == 0 && rank < reading.spots.size(); ++rank) {
            const Spot& spot = reading.spots[rank];
            double lead = leadOf(reading, rank, signal.rows.count);
            const auto explainsIt = [&](const Event& other) {
                return other.signs.front().cue == Cue::Stuck &&
                       2 * other.rows.within(spot.rows).size() > spot.rows.size();
            };
            if (reading.cue != Cue::Stuck && lead > 1 && spot.rows.end < signal.rows.count &&
                std::ranges::none_of(events, explainsIt)) {
                lead += leadFromEdges(signal, spot.rows, brief);
            }
            if (lead < (reading.cue == Cue::Stuck ? establishedLead : listedLead) ||
                signal.rows.touchesNormal(spot.rows) ||
                signal.isQuiet(reading.cue == Cue::Stuck ? spot.rows : widened(spot.rows, 4))) {
                continue;
            }
            const double score = scorePerLead * (lead - 1);
            Event event{spot.rows, score, true, false, {{reading.cue, spot.rows, spot.value, reading.usual, score}}};
            // Without normal rows to say which side is right, what stands out is the change.
            if (reading.cue != Cue::Stuck && spot.rows.end == signal.rows.count && signal.rows.normal.empty()) {
                const std::int64_t margin = std::max<std::int64_t>(signal.rows.count / 256, 4);
                event.rows = freeRows(signal, {}, widened({spot.rows.begin, spot.rows.begin}, margin), spot.rows.begin);
                event.staysOn = true;
            }
            if (!event.rows.empty()) {
                events.push_back(std::move(event));
            }
        }
    }
    return events;
}

} // namespace

std::vector<Event> eventsOf(const Signal& signal, std::span<const Reading> readings, int most, double briefWeight) {
    std::vector<Event> all = BriefEvents(signal, readings).take(most + 10, briefWeight);
    std::ranges::move(lastingEvents(signal, readings, all), std::back_inserter(all));
    const auto isEstablished = [](const Event& event) {
        return event.isLasting && event.signs.front().strength >= scorePerLead * (establishedLead - 1);
    };
    std::ranges::stable_sort(all, std::greater(),
                             [&](const Event& event) { return std::pair(isEstablished(event), event.score); });

    std::vector<Event> events;
    for (const Event& event : all) {
        const auto host = std::ranges::find_if(events, [&](const Event& kept) {
            return overlap(widened(kept.rows, kept.isLasting ? kept.rows.size() / 16 + 8 : 0), event.rows);
        });
        if (host == events.end()) {
            events.push_back(event);
        } else if (isEstablished(*host)) {
            host->score = std::max(host->score, std::max(host->signs.front().strength, event.score) +
                                                    std::min(host->signs.front().strength, event.score) / 2);
            const Sign& sign = event.signs.front();
            const auto isSame = [&](const Sign& own) { return detectorOf(own.cue) == detectorOf(sign.cue); };
            if (event.score > host->score / 4 && std::ranges::none_of(host->signs, isSame)) {
                host->signs.push_back(sign);
            }
        }
    }
    std::ranges::stable_sort(events, std::greater(), &Event::score);
    events.resize(std::min<std::size_t>(events.size(), most));
    return events;
}

} // namespace refrain::anomalies

#include "engine/analyses/anomalies/Columns.h"

#include "engine/analyses/anomalies/Constants.h"

#include <algorithm>
#include <cmath>

namespace refrain::anomalies {
namespace {

double weightedScore(const Part& part) {
    return part.origin->weight * part.entry->score;
}

bool isOutage(const Part& part) {
    return part.entry->signs.front().feature == Feature::Outage;
}

/// Whether `part`, which overlaps `host`, is the same event, and not a brief one within it or a lasting one around it.
bool belongsTo(const Incident& host, const Part& part) {
    const RowRange rows = part.entry->rows;
    const auto [brief, lasting] =
        std::minmax({host.rows, rows}, [](RowRange a, RowRange b) { return a.size() < b.size(); });
    const bool isAtEdge =
        lasting == host.rows && brief.within(widened(lasting, -lasting.size() / briefWithin)) != brief;
    return isOutage(part) == isOutage(host.parts.front()) &&
           (lasting.size() <= briefWithin / 2 * std::max(brief.size(), ladder.front()) || isAtEdge);
}

void join(Incident& host, const Part& part) {
    const bool isKnown =
        std::ranges::count(host.parts, part.origin->column, [](const Part& each) { return each.origin->column; }) > 0;
    if (isKnown || !part.origin->partners.empty() ||
        weightedScore(part) < std::min(weightedScore(host.parts.front()), confidentScore) * leastColumnShare) {
        return;
    }
    host.parts.push_back(part);
    // A fault lasts from the first column that clearly shows it to the last.
    const RowRange both = hullOf(host.rows, part.entry->rows);
    if (weightedScore(part) >= confidentScore && both.size() <= 2 * host.parts.front().entry->rows.size()) {
        host.rows = both;
    }
}

} // namespace

Combined acrossColumns(std::span<const Origin> origins, std::int64_t rows) {
    Combined all{std::vector(rows, absent), {}};
    std::vector<float> sums(rows);
    std::vector<float> weights(rows);
    std::vector<Part> parts;
    for (const Origin& origin : origins) {
        const auto weight = static_cast<float>(origin.weight);
        for (std::int64_t row = 0; row < rows; ++row) {
            if (const float score = weight * origin.found->scores[row]; !std::isnan(score)) {
                all.scores[row] = all.scores[row] >= score ? all.scores[row] : score;
                sums[row] += origin.partners.empty() ? score : 0;
                weights[row] += origin.partners.empty() ? weight : 0;
            }
        }
        for (const ColumnEntry& entry : origin.found->entries) {
            parts.push_back({&origin, &entry});
        }
    }
    const auto withTheOthers = [&](double highest, std::int64_t row, double unseen = 0) {
        return weights[row] > 0 ? highest - meanShare * std::max(highest - (sums[row] + unseen) / weights[row], 0.0)
                                : highest;
    };
    for (std::int64_t row = 0; row < rows; ++row) {
        all.scores[row] = withTheOthers(all.scores[row], row);
    }

    std::ranges::stable_sort(parts, std::greater(), [](const Part& part) { return weightedScore(part); });
    std::vector<std::int32_t> owners(origins.size() > 1 ? rows : 0, -1); // The shortest incident over each row.
    for (const Part& part : parts) {
        const RowRange own = part.entry->rows;
        const RowRange near = widened(own, 1).within({0, std::ssize(owners)});
        std::int32_t host = -1;
        bool isCovered = false;
        for (std::int64_t row = near.begin, last = -1; row < near.end && host < 0; last = owners[row++]) {
            if (owners[row] >= 0 && owners[row] != last) {
                const Incident& other = all.incidents[owners[row]];
                isCovered = true;
                host = other.parts.front().origin != part.origin && belongsTo(other, part) ? owners[row] : -1;
            }
        }
        // Among many columns some always have a glitch, but seldom a lasting fault.
        double score = isOutage(part) ? part.entry->score : weightedScore(part);
        if (!isOfStretch(part.entry->signs.front().feature)) {
            const std::int64_t peak = part.entry->peak;
            score = withTheOthers(score, peak, score - part.origin->weight * part.origin->found->scores[peak]);
        }
        if (host >= 0) {
            join(all.incidents[host], part);
        } else if (!isCovered || score >= confidentScore) {
            for (std::int32_t& owner :
                 std::span(owners).subspan(owners.empty() ? 0 : own.begin, owners.empty() ? 0 : own.size())) {
                owner = owner < 0 || all.incidents[owner].rows.size() > own.size()
                            ? static_cast<std::int32_t>(all.incidents.size())
                            : owner;
            }
            all.incidents.push_back({own, score, {part}});
        }
    }
    std::ranges::stable_sort(all.incidents, std::greater(), &Incident::score);
    for (const Incident& incident : all.incidents) {
        const Part& first = incident.parts.front();
        if (incident.score >= confidentScore && isOfStretch(first.entry->signs.front().feature)) {
            // The other columns took nothing from its score, which its peak must show.
            all.scores[first.entry->peak] = std::fmax(all.scores[first.entry->peak], incident.score);
        }
    }
    return all;
}

} // namespace refrain::anomalies

#include "engine/analyses/anomalies/Outages.h"

#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Ranges.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>

namespace refrain::anomalies {

void addOutages(const Signal& signal, ColumnEntries& found) {
    std::vector<Hole> holes = signal.rows.holes;
    for (const RowRange rows : signal.missing) {
        // A column that starts late has not failed.
        if (rows.begin > 0 && rows.begin != signal.rows.judged && rows.size() > longestDropout) {
            holes.push_back({rows, rows.size()});
        }
    }
    // Nights and weekends come again and again, or are in the normal rows too.
    std::vector<double> sizes;
    double ordinary = longestDropout;
    for (const Hole& hole : holes) {
        sizes.push_back(static_cast<double>(hole.absent));
        ordinary = touches(signal.rows.normal, hole.rows) ? std::max(ordinary, sizes.back()) : ordinary;
    }
    std::ranges::sort(sizes, std::greater());
    ordinary =
        std::max(ordinary, sizes.size() >= manyOutages ? sizes[std::max(manyOutages - 1, sizes.size() / 10)] : 0);
    for (const Hole& hole : holes) {
        const double times = static_cast<double>(hole.absent) / ordinary;
        if (times >= 2 && hole.rows.end <= signal.rows.judged && !touches(signal.masked, hole.rows) &&
            !touches(signal.rows.normal, hole.rows)) {
            // It is certain, but says nothing of the values, and so ranks below most that is wrong with them.
            const double score = confidentScore + 0.5 - 1 / times;
            found.entries.push_back(
                {hole.rows,
                 hole.rows.begin,
                 score,
                 {{Feature::Outage, hole.rows, static_cast<double>(hole.absent), ordinary, score}}});
            for (float& each : std::span(found.scores).subspan(hole.rows.begin, hole.rows.size())) {
                each = std::fmax(each, static_cast<float>(score));
            }
        }
    }
}

} // namespace refrain::anomalies

#include "engine/analyses/anomalies/Kinds.h"

#include "engine/core/Errors.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace refrain::analyses {
namespace {

/// Together they bound the comparisons for each anomaly. One that no round takes is a kind by itself.
constexpr std::size_t candidatesPerRound = 16;
constexpr int maxRounds = 8;

struct Candidate {
    std::size_t place = 0;
    std::vector<std::optional<Likeness>> likeness; ///< To each of those that are left.
};

/// Spread evenly over those that are left.
std::vector<Candidate> candidatesAmong(std::span<const std::size_t> left, std::span<const Looks> anomalies,
                                       const std::stop_token& stop) {
    std::vector<Candidate> candidates(std::min(left.size(), candidatesPerRound));
    for (std::size_t at = 0; at < candidates.size(); ++at) {
        throwIfStopped(stop);
        Candidate& candidate = candidates[at];
        candidate.place = left[at * left.size() / candidates.size()];
        const Looks& own = anomalies[candidate.place];
        for (const std::size_t other : left) {
            candidate.likeness.push_back(other == candidate.place ? Likeness{-1, own.rows.begin}
                                                                  : likenessOf(own, anomalies[other]));
        }
    }
    return candidates;
}

/// The one that is like the most others, then the same among the rest, until every candidate is like a chosen one.
std::vector<Candidate> typicalOnes(std::vector<Candidate> candidates, std::span<const std::size_t> left) {
    std::vector<Candidate> chosen;
    std::vector<bool> isTaken(left.size());
    const auto pull = [&](const Candidate& candidate) {
        double sum = 0;
        for (std::size_t at = 0; at < left.size(); ++at) {
            sum += candidate.likeness[at] && !isTaken[at] ? 2 - candidate.likeness[at]->difference : 0;
        }
        return sum;
    };
    while (!candidates.empty()) {
        const Candidate& best = chosen.emplace_back(*std::ranges::max_element(candidates, {}, pull));
        for (std::size_t at = 0; at < left.size(); ++at) {
            isTaken[at] = isTaken[at] || best.likeness[at].has_value();
        }
        std::erase_if(candidates, [&](const Candidate& each) {
            return isTaken[std::ranges::lower_bound(left, each.place) - left.begin()];
        });
    }
    return chosen;
}

/// Each joins the typical one that it is most like. Returns those that are like none.
std::vector<std::size_t> addKinds(std::vector<Kind>& kinds, std::span<const Candidate> typical,
                                  std::span<const std::size_t> left) {
    const std::size_t first = kinds.size();
    for (const Candidate& each : typical) {
        kinds.push_back({each.place, {}, {}});
    }
    std::vector<std::size_t> rest;
    for (std::size_t at = 0; at < left.size(); ++at) {
        const auto nearest = std::ranges::min_element(typical, {}, [&](const Candidate& each) {
            return each.likeness[at] ? each.likeness[at]->difference : HUGE_VAL;
        });
        if (nearest->likeness[at]) {
            Kind& kind = kinds[first + (nearest - typical.begin())];
            kind.members.push_back(left[at]);
            kind.aligned.push_back(nearest->likeness[at]->aligned);
        } else {
            rest.push_back(left[at]);
        }
    }
    return rest;
}

} // namespace

std::vector<Kind> kindsOf(std::span<const Looks> anomalies, const std::stop_token& stop) {
    std::map<std::pair<std::string, std::size_t>, std::vector<std::size_t>> families;
    for (std::size_t place = 0; place < anomalies.size(); ++place) {
        const Looks& own = anomalies[place];
        families[{own.hasShape ? "" : own.family, own.column}].push_back(place);
    }
    std::vector<Kind> kinds;
    for (auto& [family, left] : families) {
        for (int round = 0; round < maxRounds && !left.empty(); ++round) {
            left = addKinds(kinds, typicalOnes(candidatesAmong(left, anomalies, stop), left), left);
        }
        for (const std::size_t place : left) {
            kinds.push_back({place, {place}, {anomalies[place].rows.begin}});
        }
    }
    std::ranges::sort(kinds, {},
                      [](const Kind& kind) { return std::pair(-std::ssize(kind.members), kind.members[0]); });
    return kinds;
}

} // namespace refrain::analyses

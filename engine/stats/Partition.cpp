#include "engine/stats/Partition.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

namespace refrain {
namespace {

constexpr double penaltyGrowth = 1.2;

} // namespace

/// Only the cuts that are kept need their start, and a plain minimum is much faster to find.
Place Partition::bestStart(const Eigen::ArrayXd& before, Place end) const {
    Place start = 0;
    (before.head(end) + costsTo(end)).minCoeff(&start);
    return start;
}

std::vector<Place> Partition::withPenalty(double penalty) const {
    Eigen::ArrayXd best = Eigen::ArrayXd::Zero(m_places);
    for (Place end = 1; end < m_places; ++end) {
        best[end] = (best.head(end) + costsTo(end)).minCoeff() + penalty;
    }
    std::vector edges{m_places - 1};
    while (edges.back() > 0) {
        edges.push_back(bestStart(best, edges.back()));
    }
    std::ranges::reverse(edges);
    return edges;
}

std::vector<Place> Partition::withCuts(Place count) const {
    std::vector<Eigen::ArrayXd> best{Eigen::ArrayXd::Constant(m_places, HUGE_VAL)};
    best[0][0] = 0;
    while (std::ssize(best) < count + 2) {
        Eigen::ArrayXd next = Eigen::ArrayXd::Constant(m_places, HUGE_VAL);
        for (Place end = std::ssize(best); end < m_places; ++end) {
            next[end] = (best.back().head(end) + costsTo(end)).minCoeff();
        }
        if (best.size() > 1 && !std::isfinite(next[m_places - 1])) {
            break;
        }
        best.push_back(std::move(next));
    }
    std::vector<Place> edges(best.size(), m_places - 1);
    for (std::size_t at = edges.size() - 1; at > 0; --at) {
        edges[at - 1] = bestStart(best[at - 1], edges[at]);
    }
    return edges;
}

std::vector<Place> Partition::clearest(double least, const Clarity& clarity, const Worth& worth) const {
    std::map<std::array<Place, 3>, double> known; // A higher penalty leaves most cuts as they were.
    const Clarity remembered = [&](Place begin, Place cut, Place end) {
        const auto [entry, isNew] = known.try_emplace({begin, cut, end});
        return isNew ? entry->second = clarity(begin, cut, end) : entry->second;
    };
    std::vector<Place> best{0, m_places - 1};
    double bestWorth = 0;
    for (double penalty = least; penalty > 0 && std::isfinite(penalty);) {
        const std::vector<Place> edges = withPenalty(std::exchange(penalty, penalty * penaltyGrowth));
        if (edges.size() <= 2) {
            break;
        }
        std::vector<double> clarities;
        for (std::size_t at = 1; at + 1 < edges.size(); ++at) {
            clarities.push_back(remembered(edges[at - 1], edges[at], edges[at + 1]));
        }
        if (const double own = worth(clarities); own > bestWorth) {
            bestWorth = own;
            best = edges;
        }
    }
    return withoutUnclear(std::move(best), remembered);
}

/// The least clear goes first, and its neighbours settle anew.
std::vector<Place> Partition::withoutUnclear(std::vector<Place> edges, const Clarity& clarity) const {
    while (true) {
        std::pair weakest(1.0, std::size_t{0});
        for (std::size_t at = 1; at + 1 < edges.size(); ++at) {
            weakest = std::min(weakest, {clarity(edges[at - 1], edges[at], edges[at + 1]), at});
        }
        const std::size_t gone = weakest.second;
        if (gone == 0) {
            return edges;
        }
        edges.erase(edges.begin() + static_cast<Place>(gone));
        for (std::size_t at = std::max<std::size_t>(gone - 1, 1); at <= gone && at + 1 < edges.size(); ++at) {
            const auto costAt = [&](Place cut) { return cost(edges[at - 1], cut) + cost(cut, edges[at + 1]); };
            for (Place cut = edges[at - 1] + 1; cut < edges[at + 1]; ++cut) {
                edges[at] = costAt(cut) < costAt(edges[at]) ? cut : edges[at];
            }
        }
    }
}

} // namespace refrain

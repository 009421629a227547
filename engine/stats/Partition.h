// The cheapest ways to cut a sequence into pieces, whatever a piece's cost. Optimal partitioning is from Jackson et
// al., "An algorithm for optimal partitioning of data on an interval" (2005).
//
//     const Partition partition(places, [&](Place begin, Place end) { return squaresBetween(begin, end); });
//     for (const Place cut : partition.withPenalty(10)) { mark(cut); }
#pragma once

#include <Eigen/Core>

#include <functional>
#include <span>
#include <vector>

namespace refrain {

/// The number of a place where a cut may go. The first and the last are the sequence's ends.
using Place = Eigen::Index;

/// How clear the cut between two pieces is. From 1 up it is clear.
using Clarity = std::function<double(Place begin, Place cut, Place end)>;

/// What some cuts are worth together, from their clarities. None are worth 0.
using Worth = std::function<double(std::span<const double> clarities)>;

class Partition {
public:
    /// `costOf` is infinite for a piece that is not allowed. It is called for each end, with `begin` going down from
    /// `end - 1` to 0, so it may keep running sums.
    template <typename Cost>
    Partition(Place places, Cost costOf) : m_places(places), m_costs(places * (places - 1) / 2) {
        for (Place end = 1; end < places; ++end) {
            for (Place begin = end - 1; begin >= 0; --begin) {
                m_costs[end * (end - 1) / 2 + begin] = costOf(begin, end);
            }
        }
    }

    /// Each of these gives its edges in order, with both ends. Here every cut costs `penalty` more.
    [[nodiscard]] std::vector<Place> withPenalty(double penalty) const;

    /// With fewer cuts only where there is no room.
    [[nodiscard]] std::vector<Place> withCuts(Place count) const;

    /// Of the cheapest at each penalty from `least` up, that which is worth most, without its unclear cuts.
    [[nodiscard]] std::vector<Place> clearest(double least, const Clarity& clarity, const Worth& worth) const;

private:
    [[nodiscard]] double cost(Place begin, Place end) const { return m_costs[end * (end - 1) / 2 + begin]; }
    [[nodiscard]] auto costsTo(Place end) const { return m_costs.segment(end * (end - 1) / 2, end); }
    [[nodiscard]] Place bestStart(const Eigen::ArrayXd& before, Place end) const;
    [[nodiscard]] std::vector<Place> withoutUnclear(std::vector<Place> edges, const Clarity& clarity) const;

    Place m_places;
    Eigen::ArrayXd m_costs;
};

} // namespace refrain

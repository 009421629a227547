#include "engine/motifs/Pairs.h"

#include "engine/algorithms/Occurrences.h"

#include <algorithm>
#include <cmath>

namespace refrain::motifs {
namespace {

constexpr std::size_t strictlyRanked = 3;
constexpr double sameShapeCorrelation = 0.9;
constexpr double newShapeCorrelation = 0.8;

/// Each further search reads the whole series.
constexpr std::int64_t mostWindowsRead = 50'000'000;

class PairList {
public:
    PairList(std::span<const double> series, const ProfileResult& profile, FindingOptions picking,
             const std::stop_token& stop)
        : m_series(series), m_profile(profile), m_picking(std::move(picking)), m_stop(stop),
          m_allowed(allowedWindows(series, profile.window, m_picking.mask, m_picking.includeConstantWindows, stop)),
          m_unlisted(m_allowed.size(), true) {
        for (const RowRange rows : m_picking.dismissed) {
            ruleOutRows(m_allowed, profile.window, rows);
        }
    }

    void vary(std::vector<Motif>& motifs) {
        std::vector<std::size_t> repeats;
        for (std::size_t rank = 0; rank < motifs.size() && motifs.size() > strictlyRanked; ++rank) {
            if (rank >= strictlyRanked && !m_unlisted[motifs[rank].positions[0]]) {
                repeats.push_back(rank);
            }
            markAsListed(motifs[rank]);
        }
        m_picking.top = 1;
        for (; !repeats.empty(); repeats.pop_back()) {
            const std::vector<Motif> fresh = pickFindings(m_series, m_profile, m_picking, m_stop).motifs;
            if (fresh.empty() || fresh[0].distance > radiusAt(newShapeCorrelation)) {
                break;
            }
            markAsListed(motifs[repeats.back()] = fresh[0]);
        }
        std::ranges::stable_sort(motifs, {}, &Motif::distance);
    }

    void complete(Motif& motif) const {
        if (motif.positions.size() == mostOccurrences) {
            const std::vector<std::int64_t> all =
                occurrencesOf(motif, occurrenceRadius(motif.distance, m_profile.window));
            motif.positions.resize(2);
            motif.positions.insert(motif.positions.end(), all.begin(), all.end());
        }
    }

private:
    [[nodiscard]] double radiusAt(double correlation) const {
        return std::sqrt(2 * static_cast<double>(m_profile.window) * (1 - correlation));
    }

    [[nodiscard]] std::vector<std::int64_t> occurrencesOf(const Motif& motif, double radius) const {
        return findOccurrencesWithin(m_series, m_profile.window, m_profile.profile, motif,
                                     {radius, mostListedOccurrences}, m_stop, m_allowed);
    }

    void markAsListed(const Motif& motif) {
        std::vector<std::int64_t> positions = occurrencesOf(motif, radiusAt(sameShapeCorrelation));
        positions.insert(positions.end(), motif.positions.begin(), motif.positions.end());
        for (const std::int64_t position : positions) {
            ruleOutRows(m_unlisted, m_profile.window,
                        m_picking.dismissed.emplace_back(RowRange{position, position + m_profile.window}));
        }
    }

    std::span<const double> m_series;
    const ProfileResult& m_profile;
    FindingOptions m_picking;
    const std::stop_token& m_stop;
    std::vector<bool> m_allowed;
    std::vector<bool> m_unlisted; ///< The windows that touch no occurrence of a listed shape.
};

} // namespace

Findings pickVariedFindings(std::span<const double> series, const ProfileResult& profile, FindingOptions picking,
                            const std::stop_token& stop) {
    picking.passesOverDull = !picking.includeConstantWindows;
    Findings found = pickFindings(series, profile, picking, stop);
    if (found.motifs.empty() && picking.passesOverDull && hasMotifs(profile.spec)) {
        picking.passesOverDull = false;
        found = pickFindings(series, profile, picking, stop);
    }
    if (!hasFurtherOccurrences(profile.spec, profile.selfJoin) || profile.profile.neighbours > 1) {
        return found;
    }
    PairList list(series, profile, picking, stop);
    if (std::ssize(series) * std::ssize(found.motifs) <= mostWindowsRead) {
        list.vary(found.motifs);
    }
    for (Motif& motif : found.motifs) {
        list.complete(motif);
    }
    return found;
}

} // namespace refrain::motifs

#include "engine/profile/search/MotifsAndDiscords.h"

#include "engine/core/Errors.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/profile/search/Dull.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <queue>
#include <ranges>
#include <stdexcept>
#include <utility>

namespace refrain {
namespace {

/// Each search for further occurrences reads the whole series, so a long list of motifs gets only so many.
constexpr std::size_t minMotifsSearched = 10;
constexpr std::size_t windowsSearched = 100'000'000;

constexpr std::size_t strictlyRanked = 3;
constexpr double sameShapeCorrelation = 0.9;
constexpr double newShapeCorrelation = 0.8;

/// A left or right profile starts with so few candidates that its first windows would always be the discords.
constexpr std::int64_t leadInWindows = 4;

/// A match is a motif whose other end lies in another series.
enum class Kind { Motif, Match, Discord };

/// Hands out a profile's positions, best first, under the picking rules.
///
/// The heap holds one entry for each block of positions. Ruling positions out only ever worsens a block's best, so an
/// entry need not be refreshed until it reaches the top. That makes one pass over the profile, plus a block a pick.
class Picker {
public:
    using Filter = std::function<bool(std::size_t position)>;

    Picker(Kind kind, const kernels::Profile& profile, std::int64_t window, std::vector<bool> allowed,
           std::stop_token stop)
        : m_kind(kind), m_profile(profile), m_window(window), m_allowed(std::move(allowed)), m_stop(std::move(stop)) {
        for (std::size_t block = 0; block * blockSize < m_allowed.size(); ++block) {
            offerBestOf(block);
        }
    }

    /// `isUnwanted` is asked only about positions that would be picked. Those near one are much the same, and go with
    /// it.
    std::vector<std::int64_t> take(int count, const Filter& isUnwanted = {}) {
        std::vector<std::int64_t> picked;
        while (!m_heap.empty() && std::ssize(picked) < count) {
            const std::size_t position = m_heap.top().second;
            m_heap.pop();
            if (isUnwanted && isEligible(position) && isUnwanted(position)) {
                ruleOutAround(static_cast<std::int64_t>(position), m_window / 8);
            }
            if (isEligible(position)) {
                ruleOutAround(picked.emplace_back(position), m_window);
                if (m_kind == Kind::Motif) {
                    ruleOutAround(m_profile.index[position], m_window);
                }
            }
            offerBestOf(position / blockSize);
        }
        return picked;
    }

private:
    /// Cost and position: the smallest entry wins, which settles ties for the lowest position.
    using Entry = std::pair<double, std::size_t>;
    static constexpr std::size_t blockSize = 512;

    [[nodiscard]] bool isEligible(std::size_t position) const {
        if (!m_allowed[position] || !std::isfinite(m_profile.distance[position])) {
            return false;
        }
        return m_kind != Kind::Motif || (m_profile.index[position] != noNeighbour &&
                                         m_allowed[static_cast<std::size_t>(m_profile.index[position])]);
    }

    void offerBestOf(std::size_t block) {
        throwIfStopped(m_stop);
        std::optional<Entry> best;
        const std::size_t end = std::min(m_allowed.size(), (block + 1) * blockSize);
        for (std::size_t position = block * blockSize; position < end; ++position) {
            const double cost = m_kind == Kind::Discord ? -m_profile.distance[position] : m_profile.distance[position];
            if ((!best || cost < best->first) && isEligible(position)) {
                best = Entry(cost, position);
            }
        }
        if (best) {
            m_heap.push(*best);
        }
    }

    void ruleOutAround(std::int64_t position, std::int64_t reach) {
        const std::int64_t begin = std::max<std::int64_t>(0, position - reach);
        const std::int64_t end = std::min<std::int64_t>(std::ssize(m_allowed), position + reach + 1);
        std::fill(m_allowed.begin() + begin, m_allowed.begin() + end, false);
    }

    Kind m_kind;
    const kernels::Profile& m_profile;
    std::int64_t m_window;
    std::vector<bool> m_allowed;
    std::stop_token m_stop;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> m_heap;
};

/// One profile, with the windows that may be picked from it.
class Candidates {
public:
    Candidates(std::span<const double> series, const ProfileResult& result, const FindingOptions& options,
               const std::stop_token& stop)
        : m_series(series), m_result(result), m_window(result.window), m_options(options), m_stop(stop) {
        for (std::size_t entry = 0; result.profile.neighbours > 1 && entry < result.profile.distance.size();
             entry += static_cast<std::size_t>(result.profile.neighbours)) {
            m_firstNeighbours.distance.push_back(result.profile.distance[entry]);
            m_firstNeighbours.index.push_back(result.profile.index[entry]);
        }
        if (!hasMotifs(result.spec) && !hasDiscords(result.spec)) {
            return;
        }
        const std::int64_t windows = std::ssize(profile().distance);
        if (m_window < 1 || windows == 0 || windows != std::ssize(series) - m_window + 1 ||
            (hasMotifs(result.spec) && std::ssize(profile().index) != windows)) {
            throw std::invalid_argument("The profile does not belong to this series and window. Compute it again.");
        }
        m_forMotifs = m_forDiscords =
            allowedWindows(series, m_window, options.mask, options.includeConstantWindows, stop);
        ruleOutLeadIn(m_forDiscords, m_window, result.spec.kind, result.selfJoin);
        for (const RowRange rows : options.dismissed) {
            ruleOutRows(m_forMotifs, m_window, rows);
        }
    }

    [[nodiscard]] std::vector<Discord> discords() const {
        std::vector<Discord> found;
        if (hasDiscords(m_result.spec)) {
            for (const std::int64_t at :
                 Picker(Kind::Discord, profile(), m_window, m_forDiscords, m_stop).take(m_options.top)) {
                found.push_back(
                    {at, profile().index.empty() ? noNeighbour : profile().index[at], profile().distance[at]});
            }
        }
        return found;
    }

    [[nodiscard]] std::vector<Motif> pairs() const { return pairsAmong(m_forMotifs, m_options.top, {}); }

    [[nodiscard]] std::vector<Motif> motifs() const {
        Picker::Filter isDull;
        if (!m_options.includeConstantWindows) {
            isDull = [this, dull = DullWindows(m_series)](std::size_t at) {
                return dull.isDull(m_series.subspan(at, m_window));
            };
        }
        std::vector<Motif> found = pairsAmong(m_forMotifs, m_options.top, isDull);
        if (found.empty() && isDull) {
            isDull = nullptr;
            found = pairs();
        }
        if (found.empty() || !hasFurtherOccurrences(m_result.spec, m_result.selfJoin)) {
            return found;
        }
        // Varying the list may search twice for each motif.
        const bool varies = found.size() > strictlyRanked && 2 * found.size() * m_series.size() <= windowsSearched;
        const std::size_t searched =
            std::min(found.size(), std::max(minMotifsSearched, windowsSearched / m_forMotifs.size()));
        std::vector<bool> unlisted = m_forMotifs;
        std::vector<std::size_t> repeats;
        for (std::size_t rank = 0; rank < searched; ++rank) {
            if (varies && rank >= strictlyRanked && !unlisted[found[rank].positions[0]]) {
                repeats.push_back(rank);
            }
            addOccurrences(found[rank], m_forMotifs, varies ? radiusAt(sameShapeCorrelation) : 0, unlisted);
        }
        for (const std::size_t rank : std::views::reverse(repeats)) {
            const std::vector<Motif> fresh = pairsAmong(unlisted, 1, isDull);
            if (fresh.empty() || fresh[0].distance > radiusAt(newShapeCorrelation)) {
                break;
            }
            addOccurrences(found[rank] = fresh[0], unlisted, radiusAt(sameShapeCorrelation), unlisted);
        }
        std::ranges::stable_sort(found, {}, &Motif::distance);
        return found;
    }

private:
    [[nodiscard]] const Profile& profile() const {
        return m_result.profile.neighbours > 1 ? m_firstNeighbours : m_result.profile;
    }

    [[nodiscard]] double radiusAt(double correlation) const {
        return std::sqrt(2 * static_cast<double>(m_window) * (1 - correlation));
    }

    [[nodiscard]] std::vector<Motif> pairsAmong(const std::vector<bool>& allowed, int count,
                                                const Picker::Filter& isUnwanted) const {
        std::vector<Motif> found;
        if (hasMotifs(m_result.spec)) {
            Picker picker(m_result.selfJoin ? Kind::Motif : Kind::Match, profile(), m_window, allowed, m_stop);
            for (const std::int64_t at : picker.take(count, isUnwanted)) {
                found.push_back({{at, profile().index[at]}, profile().distance[at]});
                if (m_result.selfJoin) {
                    std::ranges::sort(found.back().positions);
                }
            }
        }
        return found;
    }

    /// From the `free` windows, nearest first and none overlapping. They leave `unlisted`, as do the further ones
    /// within `sameShape`.
    void addOccurrences(Motif& motif, std::vector<bool> free, double sameShape, std::vector<bool>& unlisted) const {
        const auto take = [&](std::int64_t position) {
            ruleOutRows(free, m_window, {position, position + m_window});
            ruleOutRows(unlisted, m_window, {position, position + m_window});
        };
        std::ranges::for_each(motif.positions, take);
        const double radius = occurrenceRadius(motif.distance, m_window);
        DistanceProfile distances(m_series, m_window, Metric::Normalised, {.threads = 1, .stop = m_stop});
        std::size_t taken = motif.positions.size();
        // An occurrence rules out fewer than 2m others, so none beyond that many for each can be chosen.
        for (const auto& [distance, position] :
             distances.nearestWithin(motif.positions[0], std::max(radius, sameShape), maxOccurrences * 2 * m_window,
                                     free, profile().distance)) {
            if (free[position] && ++taken <= maxOccurrences) {
                take(position);
                if (distance <= radius) {
                    motif.positions.push_back(position);
                }
            }
        }
    }

    std::span<const double> m_series;
    const ProfileResult& m_result;
    std::int64_t m_window;
    const FindingOptions& m_options;
    const std::stop_token& m_stop;
    Profile m_firstNeighbours; ///< Of a profile that has several for each window.
    std::vector<bool> m_forDiscords;
    std::vector<bool> m_forMotifs;
};

} // namespace

double occurrenceRadius(double pairDistance, std::int64_t window) {
    // A distance d is a correlation of 1 - d² / 2m.
    return std::min(2 * std::max(pairDistance, distanceTolerance), std::sqrt(static_cast<double>(window) / 2));
}

MotifsAndDiscords pickMotifsAndDiscords(std::span<const double> series, const ProfileResult& result,
                                        const FindingOptions& options, const std::stop_token& stop) {
    const Candidates candidates(series, result, options, stop);
    return {result.window,   candidates.motifs(), candidates.discords(), !result.plan.variant.exact,
            result.selfJoin, result.spec};
}

std::vector<Motif> pickPairs(std::span<const double> series, const ProfileResult& result, const FindingOptions& options,
                             const std::stop_token& stop) {
    return Candidates(series, result, options, stop).pairs();
}

void ruleOutLeadIn(std::vector<bool>& allowed, std::int64_t window, ProfileKind kind, bool selfJoin) {
    const std::int64_t leadIn = std::min<std::int64_t>(leadInWindows * window, std::ssize(allowed));
    if (kind == ProfileKind::Left) {
        std::fill_n(allowed.begin(), leadIn, false);
    } else if (kind == ProfileKind::Right && selfJoin) {
        std::fill_n(allowed.rbegin(), leadIn, false);
    }
}

std::vector<Discord> pickDiscords(std::span<const double> series, const ProfileResult& result,
                                  const FindingOptions& options, const std::stop_token& stop) {
    return Candidates(series, result, options, stop).discords();
}

} // namespace refrain

#include "engine/algorithms/Findings.h"

#include "engine/algorithms/Dull.h"
#include "engine/algorithms/Occurrences.h"
#include "engine/core/Errors.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <queue>
#include <stdexcept>
#include <utility>

namespace refrain {
namespace {

/// Each search for further occurrences reads the whole series, so a long list of motifs gets only so many.
constexpr std::size_t leastMotifsSearched = 10;
constexpr std::size_t windowsSearched = 100'000'000;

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
    Picker(Kind kind, const kernels::Profile& profile, std::int64_t window, std::vector<bool> allowed,
           std::stop_token stop)
        : m_kind(kind), m_profile(profile), m_window(window), m_allowed(std::move(allowed)), m_stop(std::move(stop)) {
        for (std::size_t block = 0; block * blockSize < m_allowed.size(); ++block) {
            offerBestOf(block);
        }
    }

    /// `isUnwanted` is asked only about positions that would be picked. Those near one are much the same, and go with
    /// it.
    std::optional<std::size_t> next(const std::function<bool(std::size_t)>& isUnwanted = {}) {
        while (!m_heap.empty()) {
            const std::size_t position = m_heap.top().second;
            m_heap.pop();
            if (isUnwanted && isEligible(position) && isUnwanted(position)) {
                ruleOutAround(static_cast<std::int64_t>(position), m_window / 8);
            }
            const bool picked = isEligible(position);
            if (picked) {
                ruleOutAround(static_cast<std::int64_t>(position), m_window);
                if (m_kind == Kind::Motif) {
                    ruleOutAround(m_profile.index[position], m_window);
                }
            }
            offerBestOf(position / blockSize);
            if (picked) {
                return position;
            }
        }
        return std::nullopt;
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
        if (m_stop.stop_requested()) {
            throw Stopped();
        }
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

void addDiscords(Findings& findings, const Profile& profile, std::vector<bool> allowed, int top,
                 const std::stop_token& stop) {
    ruleOutLeadIn(allowed, findings.window, findings.spec.kind, findings.selfJoin);
    Picker picker(Kind::Discord, profile, findings.window, std::move(allowed), stop);
    while (std::ssize(findings.discords) < top) {
        const auto picked = picker.next();
        if (!picked) {
            break;
        }
        findings.discords.push_back({static_cast<std::int64_t>(*picked),
                                     profile.index.empty() ? noNeighbour : profile.index[*picked],
                                     profile.distance[*picked]});
    }
}

void pickMotifs(Findings& findings, std::span<const double> series, const Profile& profile,
                const std::vector<bool>& allowed, const FindingOptions& options, const std::stop_token& stop) {
    const std::size_t motifsSearched = hasFurtherOccurrences(findings.spec, findings.selfJoin)
                                           ? std::max(leastMotifsSearched, windowsSearched / allowed.size())
                                           : 0;
    Picker picker(findings.selfJoin ? Kind::Motif : Kind::Match, profile, findings.window, allowed, stop);
    std::function<bool(std::size_t)> isDull;
    if (options.passesOverDull) {
        isDull = [&, dull = DullWindows(series)](std::size_t position) {
            return dull.isDull(series.subspan(position, findings.window));
        };
    }
    while (std::ssize(findings.motifs) < options.top) {
        const auto picked = picker.next(isDull);
        if (!picked) {
            break;
        }
        Motif motif{{static_cast<std::int64_t>(*picked), profile.index[*picked]}, profile.distance[*picked]};
        if (findings.selfJoin) {
            std::ranges::sort(motif.positions);
        }
        if (findings.motifs.size() < motifsSearched) {
            const std::vector<std::int64_t> further =
                findOccurrences(series, findings.window, profile, motif, stop, allowed);
            motif.positions.insert(motif.positions.end(), further.begin(), further.end());
        }
        findings.motifs.push_back(std::move(motif));
    }
}

/// Fills the lists of `findings`, from a profile with one neighbour a window.
void pick(Findings& findings, std::span<const double> series, const Profile& profile, const FindingOptions& options,
          const std::stop_token& stop) {
    const std::size_t windows = profile.distance.size();
    if (findings.window < 1 || windows == 0 ||
        std::ssize(profile.distance) != std::ssize(series) - findings.window + 1 ||
        (hasMotifs(findings.spec) && profile.index.size() != windows)) {
        throw std::invalid_argument("The profile does not belong to this series and window. Compute it again.");
    }
    std::vector<bool> allowed =
        allowedWindows(series, findings.window, options.mask, options.includeConstantWindows, stop);
    if (hasDiscords(findings.spec)) {
        addDiscords(findings, profile, allowed, options.top, stop);
    }
    if (hasMotifs(findings.spec)) {
        for (const RowRange rows : options.dismissed) {
            ruleOutRows(allowed, findings.window, rows);
        }
        pickMotifs(findings, series, profile, allowed, options, stop);
    }
}

Profile firstNeighbours(const Profile& profile) {
    Profile first;
    for (std::size_t entry = 0; entry < profile.distance.size();
         entry += static_cast<std::size_t>(profile.neighbours)) {
        first.distance.push_back(profile.distance[entry]);
        first.index.push_back(profile.index[entry]);
    }
    return first;
}

} // namespace

Findings pickFindings(std::span<const double> series, std::int64_t window, const kernels::Profile& profile,
                      const FindingOptions& options, const std::stop_token& stop) {
    Findings findings;
    findings.window = window;
    pick(findings, series, profile, options, stop);
    return findings;
}

Findings pickFindings(std::span<const double> series, const ProfileResult& result, const FindingOptions& options,
                      const std::stop_token& stop) {
    Findings findings{result.window, {}, {}, !result.plan.variant.exact, result.selfJoin, result.spec};
    if (result.profile.neighbours > 1) {
        pick(findings, series, firstNeighbours(result.profile), options, stop);
    } else if (hasMotifs(result.spec) || hasDiscords(result.spec)) {
        pick(findings, series, result.profile, options, stop);
    }
    return findings;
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
    FindingOptions withoutMotifs = options;
    withoutMotifs.dismissed = {{0, std::ssize(series)}};
    return pickFindings(series, result, withoutMotifs, stop).discords;
}

} // namespace refrain

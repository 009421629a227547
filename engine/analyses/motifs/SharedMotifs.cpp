#include "engine/analyses/motifs/SharedMotifs.h"

#include "engine/analyses/motifs/Extent.h"
#include "engine/analyses/motifs/MotifSets.h"
#include "engine/analyses/motifs/Scan.h"
#include "engine/analyses/motifs/Score.h"
#include "engine/analyses/motifs/Seeds.h"
#include "engine/core/Errors.h"
#include "engine/profile/InParallel.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace refrain {
namespace {

/// A length whose joins would have more pairs is left to the longer ones.
constexpr double maxSharedPairs = 2e10;
constexpr std::size_t sharedPeaksTried = 24;
constexpr double minLackedContrast = 0.2;
constexpr double minSharedCorrelation = 0.5;

/// A noisier recording of the same shape matches it less well, but what is left has no shape of its own. The best of so
/// many `rows` of plain noise matches a little by chance.
bool differsByNoise(const motifs::Paa& pattern, const motifs::Paa& other, std::int64_t rows) {
    const double correlation = pattern.dot(other);
    const motifs::Paa rest = other - correlation * pattern;
    const Eigen::Index pairs = rest.size() - 1;
    return correlation >= minSharedCorrelation &&
           static_cast<double>(pairs) * -std::log(rest.squaredNorm() + 1e-12) >
               4 * std::log(static_cast<double>(rows)) &&
           rest.head(pairs).dot(rest.tail(pairs)) <= 3 / std::sqrt(pairs) * rest.squaredNorm() + 1e-12;
}

/// The series end to end, with a masked row after each.
struct JoinedSeries {
    std::vector<double> values;
    std::vector<RowRange> parts;
    FindingOptions picking;

    void add(std::span<const double> series) {
        parts.push_back({std::ssize(values), std::ssize(values) + std::ssize(series)});
        std::ranges::copy(standardise(series), std::back_inserter(values));
        picking.mask.ranges.push_back({parts.back().end, parts.back().end + 1});
        values.push_back(absent);
    }
};

class SharedSearch {
public:
    SharedSearch(const JoinedSeries& joined, std::size_t members)
        : m_parts(joined.parts), m_members(members), m_recording(std::array{std::span(joined.values)}, joined.picking) {
    }

    /// Whatever all members have is in the first, so only its windows are tried.
    [[nodiscard]] std::vector<motifs::Candidate> candidatesAt(std::int64_t length, bool fitsLength,
                                                              const Task& task) const {
        const std::int64_t width = motifs::binWidthFor(length);
        const std::vector<double> bins = motifs::binnedValues(m_recording, 0, width);
        const auto binsOf = [&](RowRange part) {
            return std::span(bins).subspan(part.begin / width, part.end / width - part.begin / width);
        };
        const std::int64_t points = length / width;
        std::vector<double> own(binsOf(m_parts[0]).size() - points + 1, 1);
        std::vector<double> others(own.size(), 0);
        for (std::size_t part = 1; part < m_parts.size(); ++part) {
            if (std::ssize(binsOf(m_parts[part])) >= points) {
                const auto joined = profileOf(binsOf(m_parts[0]), binsOf(m_parts[part]), points, {}, task);
                for (std::size_t at = 0; at < own.size(); ++at) {
                    const double correlation = std::max(
                        kernels::correlationAt(joined->profile.distance[at], static_cast<double>(points)), 0.0);
                    own[at] = part < m_members ? std::min(own[at], correlation) : own[at];
                    others[at] = part < m_members ? others[at] : std::max(others[at], correlation);
                }
            }
        }
        const double usual = m_members == m_parts.size() ? sampledMedian(own) : 0;
        for (std::int64_t at = 0; at < std::ssize(own); ++at) {
            const RowRange rows{at * width, at * width + length};
            own[at] = m_recording.hasShape(0, rows) ? motifs::contrastOf(own[at], std::max(others[at], usual)) : absent;
        }
        std::vector<Peak> peaks = findPeaks(own, points / 2);
        std::erase_if(peaks, [&](const Peak& peak) {
            return m_recording.isDull(0, {peak.position * width, peak.position * width + length});
        });
        peaks.resize(std::min(peaks.size(), sharedPeaksTried));

        std::vector<motifs::Candidate> found;
        motifs::Scan scan(m_recording, length);
        for (const Peak& peak : peaks) {
            task.advance(0);
            found.push_back(matched(scan, {peak.position * width, peak.position * width + length}, usual));
        }
        std::ranges::stable_sort(found, std::greater(), &motifs::Candidate::score);
        for (motifs::Candidate& set :
             std::span(found).first(fitsLength && m_members > 1 ? std::min<std::size_t>(found.size(), 3) : 0)) {
            fit(set, usual);
        }
        return found;
    }

    /// Whether the best match in that member is the shape at all.
    [[nodiscard]] bool isIn(const motifs::Candidate& set, std::size_t member) const {
        const auto paaOf = [&](std::size_t at) {
            return m_recording.paa(0, {set.positions[at], set.positions[at] + set.length});
        };
        const motifs::Paa pattern = paaOf(0);
        const motifs::Paa other = paaOf(member);
        const std::int64_t rows = m_parts[member].size();
        return differsByNoise(pattern, other, rows) ||
               (pattern.dot(other) >= minSharedCorrelation &&
                motifs::surpriseOf(pattern, other) > std::log(static_cast<double>(rows)));
    }

private:
    /// With its best match in each other member.
    [[nodiscard]] motifs::Candidate matched(motifs::Scan& scan, RowRange rows, double rival) const {
        motifs::Candidate set{rows.size(), {0}, {rows.begin}};
        std::vector<float> sums(scan.windows());
        scan.add(0, rows, sums);
        const motifs::Pattern pattern(m_recording, set.columns, rows);
        double worst = 1;
        for (std::size_t part = 1; part < m_parts.size(); ++part) {
            const RowRange starts{(m_parts[part].begin + scan.step() - 1) / scan.step(),
                                  (m_parts[part].end - set.length) / scan.step() + 1};
            Peak match;
            if (m_parts[part].size() >= set.length && !starts.empty()) {
                const auto best = std::max_element(sums.begin() + starts.begin, sums.begin() + starts.end);
                match = pattern.alignedNear((best - sums.begin()) * scan.step(), scan.step() / 2);
            }
            if (part < m_members) {
                set.positions.push_back(match.position);
                worst = std::min(worst, match.value);
            } else {
                const bool hasIt = differsByNoise(m_recording.paa(0, rows),
                                                  m_recording.paa(0, {match.position, match.position + set.length}),
                                                  m_parts[part].size());
                rival = std::max(rival, match.value > 0 && hasIt ? 1 : match.value);
            }
        }
        set.contrast = motifs::contrastOf(worst, rival);
        if (worst > 0 && set.contrast > (m_members < m_parts.size() ? minLackedContrast : -minLackedContrast)) {
            set.contrast = std::max(set.contrast, 0.01);
            weighShared(set);
        }
        return set;
    }

    /// One series alone has no matches to weigh.
    void weighShared(motifs::Candidate& set) const {
        if (m_members > 1) {
            motifs::weigh(m_recording, set);
        } else {
            set.score = set.contrast * m_recording.shareInPaa(0, {set.positions[0], set.positions[0] + set.length});
        }
    }

    void fit(motifs::Candidate& set, double usual) const {
        for (int round = 0; round < 2 && set.score > 0; ++round) {
            motifs::Candidate seed = set;
            motifs::fitExtent(m_recording, seed);
            motifs::trimIdleEnds(m_recording, seed);
            motifs::Scan scan(m_recording, seed.length);
            if (motifs::Candidate next = matched(scan, {seed.positions[0], seed.positions[0] + seed.length}, usual);
                next.score > 0 && seed.positions.size() == m_members) {
                set = std::move(next);
            }
        }
    }

    const std::vector<RowRange>& m_parts;
    std::size_t m_members;
    motifs::Recording m_recording;
};

SharedMotif describedShared(const motifs::Candidate& set, const JoinedSeries& joined, const SharedSearch& search,
                            const std::vector<std::span<const double>>& group) {
    SharedMotif motif{set.length, set.positions, {}, set.evidence >= motifs::clearEvidence};
    for (std::size_t member = 0; member < group.size(); ++member) {
        motif.positions[member] -= joined.parts[member].begin;
        const double distance = windowDistance(group[0].subspan(motif.positions[0], set.length),
                                               group[member].subspan(motif.positions[member], set.length));
        motif.correlations.push_back(kernels::correlationAt(distance, static_cast<double>(set.length)));
        motif.isThere.push_back(member == 0 || search.isIn(set, member));
    }
    motif.clear = motif.clear && std::ranges::count(motif.isThere, false) == 0;
    return motif;
}

} // namespace

std::vector<SharedMotif> findSharedMotifs(const std::vector<std::span<const double>>& group,
                                          const SharedMotifOptions& options, const Task& task) {
    if (group.empty() || group.size() + options.against.size() < 2) {
        throw InputError("One series shares nothing. Choose at least one more.");
    }
    JoinedSeries joined;
    for (const auto* some : {&group, &options.against}) {
        for (const std::span<const double> series : *some) {
            joined.add(series);
        }
    }
    const std::int64_t shortest = std::ssize(std::ranges::min(group, {}, [](auto series) { return series.size(); }));
    std::vector<std::int64_t> lengths = motifLengthsFor(2 * shortest);
    std::erase_if(lengths, [&, rows = static_cast<double>(joined.values.size())](std::int64_t length) {
        return rows * static_cast<double>(group[0].size()) > maxSharedPairs * std::pow(motifs::binWidthFor(length), 2);
    });
    if (options.length) {
        checkWindow(*options.length, shortest);
        lengths = {*options.length};
    }
    const SharedSearch search(joined, group.size());
    std::vector<std::vector<motifs::Candidate>> found(lengths.size());
    inParallel(task, std::ssize(lengths), std::ssize(joined.values), [&](std::int64_t at, const Task& each) {
        found[at] = search.candidatesAt(lengths[at], !options.length, each);
    });
    std::vector<motifs::Candidate> all;
    for (const std::vector<motifs::Candidate>& some : found) {
        std::ranges::copy_if(some, std::back_inserter(all), [](const motifs::Candidate& set) { return set.score > 0; });
    }
    std::vector<SharedMotif> shared;
    for (const motifs::Candidate& set : motifs::varied(std::move(all), std::ssize(joined.values), options.top)) {
        shared.push_back(describedShared(set, joined, search, group));
    }
    return shared;
}

} // namespace refrain

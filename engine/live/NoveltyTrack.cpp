#include "engine/live/NoveltyTrack.h"

#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace refrain::live {
namespace {

constexpr std::size_t maxSamples = 400;
constexpr std::size_t minSamples = 12;
/// What is usual is measured against this much history, so that its cost does not grow with the rest.
constexpr std::int64_t minSampledRows = 16'384;
constexpr std::int64_t sampledWindows = 16;
/// The limit lies this many times as far above the median as the 95th percentile does.
constexpr double spreadsToLimit = 6;
constexpr double minTimesUsual = 1.4;
/// However clean the series, a match that is off by less than this share of the window's size is a match.
constexpr double negligibleShare = 0.1;

/// As NoveltyTrack::search(), by the `offsets` of the window alone.
Neighbour nearestOver(std::span<const std::int64_t> offsets, const History& history, RowRange query,
                      std::int64_t oldest, double enough) {
    const auto pick = [&](std::int64_t position, std::vector<double>& values) {
        std::ranges::transform(
            offsets, values.begin(),
            [window = history.window(position, query.size())](std::int64_t at) { return window[at]; });
    };
    std::vector<double> own(offsets.size());
    std::vector<double> other(offsets.size());
    pick(query.begin, own);
    Neighbour nearest;
    for (std::int64_t position = query.begin - query.size(); position >= oldest && nearest.distance > enough;
         --position) {
        pick(position, other);
        if (const double distance = centredDistance(own, other); distance < nearest.distance) {
            nearest = {distance, position};
        }
    }
    return nearest;
}

} // namespace

NoveltyTrack::NoveltyTrack(const History& history, std::int64_t window, std::int64_t longest)
    : m_window(window), m_longest(longest), m_first(history.first) {
    const std::int64_t last = history.end() - window;
    for (std::int64_t position = m_first; position <= last; ++position) {
        m_squares.push_back(centredSquares(history.window(position, window)));
    }
    // The earlier half has too little before it to be matched well.
    const std::int64_t from = std::max(std::midpoint(m_first, last), last - 100 * longest);
    for (std::int64_t position = from; position <= last; position += 1 + (last - from) / 100) {
        learnFrom(history, position);
    }
}

void NoveltyTrack::follow(const History& history) {
    m_squares.erase(m_squares.begin(), m_squares.begin() + (history.first - m_first));
    m_first = history.first;
    const std::int64_t position = history.end() - m_window;
    m_squares.push_back(centredSquares(history.window(position, m_window)));
    // A little behind, so that an anomaly does not raise the limit before it is judged.
    if (position >= m_nextSample) {
        learnFrom(history, std::max(position - m_longest, m_first));
        // Uneven, so as not to fall into step with the period.
        m_nextSample = position + (m_samples.size() < maxSamples ? m_longest / 2 : 2 * m_longest) +
                       position * 7919 % (m_longest / 2 + 1);
    }
}

void NoveltyTrack::learnFrom(const History& history, std::int64_t position) {
    const std::int64_t reach = std::max(minSampledRows, sampledWindows * m_longest);
    const Neighbour nearest = search(history, position, std::max(position - reach, m_first), 0);
    if (nearest.position < 0) {
        return;
    }
    m_samples.push_back(nearest.distance);
    if (m_samples.size() > maxSamples) {
        m_samples.pop_front();
    }
    std::vector<double> samples(m_samples.begin(), m_samples.end());
    m_usual = nthSmallest(samples, samples.size() / 2);
    const double high = nthSmallest(samples, samples.size() * 95 / 100);
    m_limit = std::max(m_usual + spreadsToLimit * (high - m_usual), minTimesUsual * m_usual);
}

Neighbour NoveltyTrack::search(const History& history, std::int64_t position, std::int64_t oldest,
                               double enough) const {
    const std::int64_t count = position - m_window + 1 - oldest;
    if (count <= 0) {
        return {};
    }
    Neighbour nearest =
        nearestCentred(history.window(oldest, position - oldest), std::span(m_squares).subspan(oldest - m_first, count),
                       history.window(position, m_window), enough);
    nearest.position += nearest.position == noNeighbour ? 0 : oldest;
    return nearest;
}

std::optional<NewWindow> NoveltyTrack::judge(const History& history, std::int64_t oldest) {
    const std::int64_t position = history.end() - m_window;
    if (m_samples.size() < minSamples || !std::isfinite(squaresAt(position))) {
        return std::nullopt;
    }
    const std::span<const double> query = history.window(position, m_window);
    double limit = std::max(m_limit, negligibleShare * std::sqrt(squaresAt(position)));
    if (const std::int64_t next = position - m_lastLag;
        m_lastLag > 0 && next >= oldest && centredDistance(query, history.window(next, m_window)) <= limit) {
        return std::nullopt;
    }
    Neighbour nearest = search(history, position, oldest, limit);
    // A line across a dropout may itself be what is unlike the rest.
    if (nearest.distance > limit && !history.bridged.empty() && history.bridged.back() >= position) {
        std::vector<std::int64_t> offsets(m_window);
        std::iota(offsets.begin(), offsets.end(), 0);
        std::erase_if(offsets,
                      [&](std::int64_t at) { return std::ranges::binary_search(history.bridged, position + at); });
        limit *= std::sqrt(static_cast<double>(offsets.size()) / static_cast<double>(m_window));
        nearest =
            offsets.empty() ? Neighbour() : nearestOver(offsets, history, {position, history.end()}, oldest, limit);
    }
    m_lastLag = nearest.position < 0 ? 0 : position - nearest.position;
    if (nearest.position < 0 || nearest.distance <= limit) {
        return std::nullopt;
    }
    return NewWindow{nearest.position, nearest.distance, m_usual, std::max(limit, 1e-300)};
}

} // namespace refrain::live

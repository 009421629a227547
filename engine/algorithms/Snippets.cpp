#include "engine/algorithms/Snippets.h"

#include "engine/algorithms/DistanceScanner.h"

#include <algorithm>
#include <limits>

namespace refrain {
namespace {

constexpr std::size_t mostSnippetCandidates = 512;
constexpr std::size_t mostJudgedWindows = 50'000;

/// The allowed ones among every `step`-th window, thinned evenly to `most`.
std::vector<std::int64_t> evenSample(const std::vector<bool>& allowed, std::int64_t step, std::size_t most,
                                     bool& thinned) {
    std::vector<std::int64_t> all;
    for (std::int64_t i = 0; i < std::ssize(allowed); i += step) {
        if (allowed[i]) {
            all.push_back(i);
        }
    }
    std::vector<std::int64_t> sample(std::min(all.size(), most));
    for (std::size_t i = 0; i < sample.size(); ++i) {
        sample[i] = all[i * all.size() / sample.size()];
    }
    thinned = thinned || sample.size() < all.size();
    return sample;
}

/// Ends early when no candidate helps any more.
std::vector<std::size_t> chooseGreedily(const std::vector<std::vector<float>>& distances, int count) {
    std::vector<std::size_t> chosen;
    std::vector<float> nearest(distances.empty() ? 0 : distances[0].size(), std::numeric_limits<float>::infinity());
    double least = std::numeric_limits<double>::infinity();
    while (std::ssize(chosen) < count) {
        std::optional<std::size_t> best;
        for (std::size_t candidate = 0; candidate < distances.size(); ++candidate) {
            double sum = 0;
            for (std::size_t i = 0; i < nearest.size(); ++i) {
                sum += std::min(nearest[i], distances[candidate][i]);
            }
            best = sum < least ? candidate : best;
            least = std::min(least, sum);
        }
        if (!best) {
            break;
        }
        chosen.push_back(*best);
        std::ranges::transform(nearest, distances[*best], nearest.begin(), std::ranges::min);
    }
    return chosen;
}

} // namespace

Snippets findSnippets(std::span<const double> series, std::int64_t window, int count, const Mask& mask,
                      const Task& task) {
    DistanceScanner scanner(series, window, Metric::Normalised, task);
    const std::vector<bool> allowed = allowedWindows(series, window, mask, true, task.stop);
    Snippets snippets;
    const std::vector<std::int64_t> candidates = evenSample(allowed, window, mostSnippetCandidates, snippets.sampled);
    const std::vector<std::int64_t> judged = evenSample(allowed, 1, mostJudgedWindows, snippets.sampled);

    std::vector<double> scanned;
    std::vector<std::vector<float>> distances;
    for (const std::int64_t candidate : candidates) {
        task.advance(static_cast<double>(distances.size()) / static_cast<double>(candidates.size()));
        scanner.scan(scanner.windowAt(candidate), scanned);
        std::ranges::transform(judged, distances.emplace_back(judged.size()).begin(),
                               [&](std::int64_t i) { return static_cast<float>(scanned[i]); });
    }

    snippets.distances.assign(allowed.size(), std::numeric_limits<double>::infinity());
    std::vector<int> owner(allowed.size(), -1);
    for (const std::size_t chosen : chooseGreedily(distances, count)) {
        scanner.scan(scanner.windowAt(candidates[chosen]), scanned);
        for (std::size_t i = 0; i < allowed.size(); ++i) {
            if (allowed[i] && scanned[i] < snippets.distances[i]) {
                snippets.distances[i] = scanned[i];
                owner[i] = static_cast<int>(snippets.found.size());
            }
        }
        snippets.found.push_back({candidates[chosen]});
    }
    const auto total = static_cast<double>(std::count(allowed.begin(), allowed.end(), true));
    for (int rank = 0; rank < std::ssize(snippets.found); ++rank) {
        snippets.found[rank].share = static_cast<double>(std::ranges::count(owner, rank)) / total;
    }
    return snippets;
}

} // namespace refrain

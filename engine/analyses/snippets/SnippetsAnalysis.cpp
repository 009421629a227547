// The few stretches that together resemble the most of a series.
// After Imani et al., "Matrix Profile XIII: Time Series Snippets" (2018), with the normalised distance in place of
// MPdist.
#include "engine/analyses/Parts.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/profile/search/Dull.h"
#include "engine/profile/search/Mask.h"

#include <algorithm>
#include <iterator>
#include <limits>

namespace refrain::analyses {
namespace {

constexpr std::size_t maxSnippetCandidates = 512;
constexpr std::size_t maxJudgedWindows = 50'000;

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

/// A dead window is fairly close to every other, and would pass for typical. All count when none is alive.
std::vector<bool> livingWindows(std::span<const double> series, std::int64_t window, const Mask& mask,
                                const std::stop_token& stop) {
    std::vector<bool> living = allowedWindows(series, window, mask, false, stop);
    const DullWindows dull(series);
    const std::int64_t stride = window / 8 + 1;
    for (std::int64_t i = 0; i < std::ssize(living); i += stride) {
        if (dull.isDead(series.subspan(i, window))) {
            std::fill_n(living.begin() + i, std::min(stride, std::ssize(living) - i), false);
        }
    }
    return std::ranges::count(living, true) >= window ? living : allowedWindows(series, window, mask, true, stop);
}

/// The windows on which the candidates are judged, as a series of their own.
struct Jury {
    std::vector<double> values;
    std::vector<bool> allowed;
};

/// A scan takes time for every window, judged or not. So of a long series only a piece at each candidate is kept, which
/// holds a window at every phase.
Jury juryOf(std::span<const double> series, std::int64_t window, const std::vector<bool>& allowed,
            std::span<const std::int64_t> candidates) {
    const std::int64_t length = std::max<std::int64_t>(window, maxJudgedWindows / maxSnippetCandidates);
    if (candidates.size() < maxSnippetCandidates || std::ssize(series) <= std::ssize(candidates) * (length + window)) {
        return {{series.begin(), series.end()}, allowed};
    }
    Jury jury;
    for (const std::int64_t first : candidates) {
        const std::int64_t count = std::min(length, std::ssize(allowed) - first);
        std::copy_n(series.begin() + first, count + window - 1, std::back_inserter(jury.values));
        std::copy_n(allowed.begin() + first, count, std::back_inserter(jury.allowed));
        jury.allowed.resize(jury.values.size()); // The windows that span two pieces do not count.
    }
    return jury;
}

/// Ends early when no candidate helps any more. A candidate's gain can only shrink, so most need no second look.
std::vector<std::size_t> chooseGreedily(const std::vector<std::vector<float>>& distances, int count, const Task& task) {
    constexpr float farther = 1e5; // Than any z-normalised distance.
    std::vector<std::size_t> chosen;
    std::vector<float> nearest(distances.empty() ? 0 : distances[0].size(), farther);
    std::vector<double> gains(distances.size(), std::numeric_limits<double>::infinity());
    std::vector<bool> isCurrent(distances.size());
    while (std::ssize(chosen) < count && !gains.empty()) {
        const auto best = static_cast<std::size_t>(std::ranges::max_element(gains) - gains.begin());
        if (gains[best] <= 0) {
            break;
        }
        if (isCurrent[best]) {
            task.advance(static_cast<double>(chosen.size()) / count);
            chosen.push_back(best);
            std::ranges::transform(nearest, distances[best], nearest.begin(), std::ranges::min);
            isCurrent.assign(isCurrent.size(), false);
            continue;
        }
        gains[best] = 0;
        for (std::size_t i = 0; i < nearest.size(); ++i) {
            gains[best] += std::max(static_cast<double>(nearest[i]) - distances[best][i], 0.0);
        }
        isCurrent[best] = true;
    }
    return chosen;
}

/// The candidates start at multiples of the window. Each choice most lowers the sum of all windows' distances.
void runSnippets(const Inputs& inputs, Result& result, const Task& task) {
    const std::span<const double> series = inputs.series.values();
    DistanceProfile profile(series, result.window, Metric::Normalised, task);
    const std::vector<bool> allowed = livingWindows(series, result.window, inputs.picking().mask, task.stop);
    bool isSampled = false;
    const std::vector<std::int64_t> candidates = evenSample(allowed, result.window, maxSnippetCandidates, isSampled);
    const Jury jury = juryOf(series, result.window, allowed, candidates);
    isSampled = isSampled || jury.values.size() < series.size();
    const std::vector<std::int64_t> judged = evenSample(jury.allowed, 1, maxJudgedWindows, isSampled);

    DistanceProfile judging(jury.values, result.window, Metric::Normalised, task);
    std::vector<double> scanned;
    std::vector<std::vector<float>> distances;
    for (const std::int64_t candidate : candidates) {
        task.advance(0.8 * static_cast<double>(distances.size()) / static_cast<double>(candidates.size()));
        judging.scan(profile.windowAt(candidate), scanned);
        std::ranges::transform(judged, distances.emplace_back(judged.size()).begin(),
                               [&](std::int64_t i) { return static_cast<float>(scanned[i]); });
    }

    std::vector<double> nearest(allowed.size(), std::numeric_limits<double>::infinity());
    std::vector<int> owner(allowed.size(), -1);
    const std::vector<std::size_t> chosen =
        chooseGreedily(distances, static_cast<int>(inputs.settings.get<std::int64_t>("count")), task.part(0.8, 0.9));
    for (int rank = 0; rank < std::ssize(chosen); ++rank) {
        task.advance(0.9 + 0.1 * rank / static_cast<double>(chosen.size()));
        profile.scan(profile.windowAt(candidates[chosen[rank]]), scanned);
        for (std::size_t i = 0; i < allowed.size(); ++i) {
            if (allowed[i] && scanned[i] < nearest[i]) {
                nearest[i] = scanned[i];
                owner[i] = rank;
            }
        }
    }
    const auto total = static_cast<double>(std::ranges::count(allowed, true));
    for (int rank = 0; rank < std::ssize(chosen); ++rank) {
        const double share = static_cast<double>(std::ranges::count(owner, rank)) / total;
        result.add("S", {{}, FindingKind::Repeat, candidates[chosen[rank]], result.window, share});
    }
    result.curves.push_back({"Distance to the nearest snippet", std::move(nearest)});
    result.summary = counted(result.findings.size(), "typical stretch", "typical stretches") +
                     ", each with the share of the series that is most like it.";
    if (isSampled) {
        result.notices.emplace_back("The series is long, so the snippets were chosen on an even sample of it.");
    }
}

} // namespace

Analysis snippets() {
    return {.id = "snippets",
            .title = "Snippets",
            .purpose = "Summarise the series by its typical stretches",
            .parameters = withMasks({windowParameter(),
                                     {.name = "count",
                                      .caption = "How many",
                                      .help = "How many",
                                      .defaultValue = std::int64_t{3},
                                      .max = maxCounted}}),
            .layout =
                entries({field::value("share", "Share", "The part of the series that is most like it, from 0 to 1",
                                      std::nullopt, FieldType::Share)}),
            .run = runSnippets};
}

} // namespace refrain::analyses

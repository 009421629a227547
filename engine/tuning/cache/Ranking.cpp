#include "engine/tuning/cache/Ranking.h"

#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

namespace refrain::tuning {
namespace {

/// Or an index: both skip the more, the longer the series.
bool isSieve(const Trial& trial) {
    return trial.family == kernels::Family::Sieve || trial.family == kernels::Family::Index;
}

/// By how much a time at `length` grows at the realistic size. A sieve's grows more slowly than the number of pairs,
/// so only sieves speak for sieves.
double growthOf(const TargetResult& result, const Trial& trial, std::int64_t length) {
    std::vector<double> ofFamily;
    std::vector<double> ofSimilar;
    for (const Trial& other : result.trials) {
        const Timing* from = timingAt(other, length);
        const Timing* to = timingAt(other, result.length);
        if (from != nullptr && to != nullptr && other.failure.empty() && isSieve(other) == isSieve(trial)) {
            (other.family == trial.family ? ofFamily : ofSimilar)
                .push_back(interpolatedMedian(to->seconds) / interpolatedMedian(from->seconds));
        }
    }
    if (ofFamily.empty() && ofSimilar.empty()) {
        return std::pow(static_cast<double>(result.length) / static_cast<double>(length), 2);
    }
    return interpolatedMedian(ofFamily.empty() ? ofSimilar : ofFamily);
}

std::optional<TrialTime> trialTimeAt(const TargetResult& result, std::size_t index) {
    const Trial& trial = result.trials[index];
    if (result.length == 0 || trial.timings.empty() || !trial.failure.empty()) {
        return std::nullopt;
    }
    const Timing* confirmed = timingAt(trial, result.length);
    const Timing& timing = confirmed != nullptr ? *confirmed : trial.timings.back();
    const double growth = confirmed != nullptr ? 1 : growthOf(result, trial, timing.length);
    const auto [fastest, slowest] = std::ranges::minmax(timing.seconds);
    return TrialTime{index,
                     growth * interpolatedMedian(timing.seconds),
                     growth * fastest,
                     growth * slowest,
                     static_cast<int>(timing.seconds.size()),
                     confirmed != nullptr};
}

double pairsAt(std::int64_t length) {
    return std::pow(static_cast<double>(length), 2) / 2;
}

/// Each variant's best pairs a second, over every target.
std::map<std::string, double> bestRatesOf(const Sweep& sweep) {
    std::map<std::string, double> rates;
    for (const TargetResult& result : sweep.targets) {
        for (const Trial& trial : result.trials) {
            for (const Timing& timing : trial.timings) {
                double& rate = rates[trial.configuration.variant];
                rate = std::max(rate, pairsAt(timing.length) / interpolatedMedian(timing.seconds));
            }
        }
    }
    return rates;
}

/// A short series times mostly fixed costs, which must not be scaled by the number of pairs. Once under way, a diagonal
/// kernel runs at about one rate on every target.
double secondsBeyondStart(const TargetResult& result, const TrialTime& timed, double rate) {
    const Trial& trial = result.trials[timed.trial];
    if (timed.confirmed || isSieve(trial)) {
        return timed.seconds;
    }
    return std::min(timed.seconds, interpolatedMedian(trial.timings.back().seconds) + pairsAt(result.length) / rate);
}

} // namespace

const Timing* timingAt(const Trial& trial, std::int64_t length) {
    const auto found = std::ranges::find(trial.timings, length, &Timing::length);
    return found == trial.timings.end() ? nullptr : &*found;
}

std::vector<TrialTime> rankedTrials(const TargetResult& result) {
    std::vector<TrialTime> ranked;
    for (std::size_t index = 0; index < result.trials.size(); ++index) {
        if (const auto timed = trialTimeAt(result, index)) {
            ranked.insert(std::ranges::upper_bound(ranked, timed->seconds, {}, &TrialTime::seconds), *timed);
        }
    }
    return ranked;
}

std::optional<TrialTime> trialTimeOf(const TargetResult& result, const Configuration& configuration) {
    const auto found = std::ranges::find(result.trials, configuration, &Trial::configuration);
    if (found == result.trials.end()) {
        return std::nullopt;
    }
    return trialTimeAt(result, static_cast<std::size_t>(found - result.trials.begin()));
}

std::optional<double> gainOf(const TargetResult& result) {
    const auto byDefault = trialTimeOf(result, result.byDefault);
    const auto winner = result.winner ? trialTimeOf(result, *result.winner) : std::nullopt;
    if (!byDefault || !winner) {
        return std::nullopt;
    }
    const Timing& longest = result.trials[winner->trial].timings.back();
    const Timing* opposed = timingAt(result.trials[byDefault->trial], longest.length);
    return opposed != nullptr && longest.length > result.length
               ? interpolatedMedian(opposed->seconds) / interpolatedMedian(longest.seconds)
               : byDefault->seconds / winner->seconds;
}

std::vector<Milestone> bestSoFarOf(const TargetResult& result) {
    // From the fastest to the slowest, each milestone must have come earlier than the one before.
    std::vector<Milestone> milestones;
    for (const TrialTime& timed : rankedTrials(result)) {
        const double at = result.trials[timed.trial].triedAtSeconds;
        if (milestones.empty() || at < milestones.back().atSeconds) {
            milestones.push_back({at, timed.seconds});
        }
    }
    std::ranges::reverse(milestones);
    return milestones;
}

std::vector<AllRounder> allRoundersOf(const Sweep& sweep) {
    const std::map<std::string, double> rates = bestRatesOf(sweep);
    std::vector<AllRounder> all;
    for (const TargetResult& result : sweep.targets) {
        if (!result.winner) {
            continue;
        }
        const std::vector<TrialTime> ranked = rankedTrials(result);
        std::set<std::string> seen;
        for (const TrialTime& timed : ranked) {
            const std::string& variant = result.trials[timed.trial].configuration.variant;
            if (!seen.insert(variant).second) {
                continue;
            }
            auto entry = std::ranges::find(all, variant, &AllRounder::variant);
            if (entry == all.end()) {
                entry = all.insert(entry, {variant, result.target.precision});
            }
            const double slowdown =
                std::max(1.0, secondsBeyondStart(result, timed, rates.at(variant)) / ranked.front().seconds);
            entry->targets += 1;
            entry->meanSlowdown *= std::pow(slowdown / entry->meanSlowdown, 1.0 / entry->targets);
            entry->worstSlowdown = std::max(entry->worstSlowdown, slowdown);
        }
    }
    std::ranges::sort(all, {}, [](const AllRounder& entry) {
        return std::tuple(entry.precision, -entry.targets, entry.meanSlowdown);
    });
    return all;
}

std::vector<Comparison> compareSweeps(const Sweep& judged, const Sweep& judge) {
    std::vector<Comparison> comparisons;
    for (const TargetResult& result : judge.targets) {
        const auto other = std::ranges::find(judged.targets, result.target, &TargetResult::target);
        const std::vector<TrialTime> ranked = rankedTrials(result);
        const auto fastest = std::ranges::find_if(ranked, &TrialTime::confirmed);
        if (!result.winner || other == judged.targets.end() || !other->winner || fastest == ranked.end()) {
            continue;
        }
        const auto winner = trialTimeOf(result, *other->winner);
        comparisons.push_back({result.target, *other->winner, result.trials[fastest->trial].configuration,
                               fastest->seconds,
                               winner && winner->confirmed ? std::optional(winner->seconds) : std::nullopt});
    }
    return comparisons;
}

} // namespace refrain::tuning

#include "engine/tuning/Search.h"

#include "engine/core/Errors.h"
#include "engine/tuning/cache/Ranking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <set>

namespace refrain::tuning {
namespace {

using kernels::Family;

constexpr double never = std::numeric_limits<double>::infinity();

// How a target's share of the budget is spent.
constexpr double searchShare = 0.75;   // The rest is for the duel. The figures below are parts of this part.
constexpr double runsPerShare = 14;    // At the finalists' length.
constexpr double screeningShare = 0.4; // Planned for variants and block sizes together.
constexpr double blockSizesUntil = 0.62;
constexpr double finalistsUntil = 0.82;
constexpr double minShareSeconds = 0.55; // With less, it is better to tune fewer targets.
constexpr double longestRunSeconds = 2;
constexpr double exhaustiveRunSeconds = 0.1;

// How far behind the leader a contender may be, as a ratio of times.
constexpr double worthAnchoring = 2.5; // Times scaled by the number of pairs are that rough.
constexpr double worthBlockSizes = 1.6;
constexpr double worthConfirming = 1.25;
constexpr double worthRepeating = 1.08;
constexpr double clearGain = 1.02;
constexpr double clearLoss = 1.05;

constexpr int maxRepeats = 4;
constexpr int duelRounds = 3;

/// Lengths come in steps of the square root of 2, each doubling the pairs, so that targets share their references.
std::int64_t stepBelow(double length) {
    const double step = std::floor(2 * std::log2(length) + 0.01);
    return std::llround(std::exp2(step / 2));
}

/// The block size at which each variant last did best, which is where it starts on the next target.
using BlockSizeMemory = std::map<std::string, int>;

class TargetSearch {
public:
    TargetSearch(TargetResult& result, TrialRunner& runner, std::function<void(std::size_t)> announce)
        : m_result(result), m_runner(runner), m_announce(std::move(announce)), m_limits(runner.limits(result.target)),
          m_start(runner.now()), m_isWarm(result.trials.size()), m_default(indexOf(result.byDefault)),
          m_hasGivenLength(result.length > 0) {}

    /// Screening ends `overtimeSeconds` after the share at the latest, less the time that a short final needs. A duel
    /// may take `spareSeconds`.
    void runWithin(double shareSeconds, double overtimeSeconds, double spareSeconds,
                   const std::optional<Configuration>& incumbent, const BlockSizeMemory& memory) {
        m_shareSeconds = shareSeconds;
        if (!chooseLength(std::min(shareSeconds / runsPerShare, longestRunSeconds))) {
            return;
        }
        screenVariants(memory, 0.7 + overtimeSeconds / shareSeconds);
        screenBlockSizes();
        if (incumbent) {
            ensureRun(indexOf(*incumbent), m_result.length);
        }
        confirmFinalists();
        repeatContenders(worthRepeating);
        chooseWinner(spareSeconds, incumbent);
    }

    void runExhaustively() {
        if (!chooseLength(exhaustiveRunSeconds)) {
            return;
        }
        for (std::size_t trial = 0; trial < m_result.trials.size(); ++trial) {
            ensureRun(trial, m_result.length);
        }
        repeatContenders(worthConfirming);
        chooseWinner(never, std::nullopt);
    }

    void remember(BlockSizeMemory& memory) const {
        std::map<std::string, std::vector<int>> ranked;
        for (const TrialTime& timed : rankedTrials(m_result)) {
            ranked[variantOf(timed.trial)].push_back(m_result.trials[timed.trial].configuration.blockSize);
        }
        for (const auto& [variant, blockSizes] : ranked) {
            if (blockSizes.size() > 1) {
                memory[variant] = blockSizes.front();
            }
        }
    }

private:
    /// Past the end for a configuration that is no candidate.
    [[nodiscard]] std::size_t indexOf(const Configuration& configuration) const {
        return static_cast<std::size_t>(std::ranges::find(m_result.trials, configuration, &Trial::configuration) -
                                        m_result.trials.begin());
    }

    [[nodiscard]] const std::string& variantOf(std::size_t trial) const {
        return m_result.trials[trial].configuration.variant;
    }
    /// An index counts as one: its fixed costs too decide short races.
    [[nodiscard]] bool isSieve(std::size_t trial) const {
        return m_result.trials[trial].family == Family::Sieve || m_result.target.index;
    }
    [[nodiscard]] bool isUsable(std::size_t trial) const {
        return trial < m_result.trials.size() && m_result.trials[trial].failure.empty();
    }
    [[nodiscard]] double shareUsed() const { return (m_runner.now() - m_start) / m_shareSeconds; }
    std::int64_t& screeningLength(std::size_t trial) { return isSieve(trial) ? m_sieveLength : m_otherLength; }

    [[nodiscard]] std::vector<TrialTime> confirmed() const {
        std::vector<TrialTime> ranked = rankedTrials(m_result);
        std::erase_if(ranked, [](const TrialTime& timed) { return !timed.confirmed; });
        return ranked;
    }

    [[nodiscard]] double bestConfirmedSeconds() const {
        const std::vector<TrialTime> ranked = confirmed();
        return ranked.empty() ? never : ranked.front().seconds;
    }

    /// Infinite when the trial has failed.
    [[nodiscard]] double fastestAt(std::size_t trial, std::int64_t length) const {
        const Timing* timing = isUsable(trial) ? timingAt(m_result.trials[trial], length) : nullptr;
        return timing == nullptr ? never : std::ranges::min(timing->seconds);
    }

    /// Returns the run's time, which is infinite when the trial has failed.
    double run(std::size_t index, std::int64_t length) {
        if (!isUsable(index)) {
            return never;
        }
        m_announce(index);
        Trial& trial = m_result.trials[index];
        RunOutcome outcome;
        if (!m_isWarm[index]) {
            // Loads the kernel, on a series short enough for the reference to cover much of it.
            m_isWarm[index] = true;
            outcome = m_runner.run(m_result.target, trial.configuration, m_limits.shortest);
        }
        if (outcome.failure.empty()) {
            outcome = m_runner.run(m_result.target, trial.configuration, length);
        }
        trial.failure = outcome.failure;
        if (!trial.failure.empty()) {
            return never;
        }
        trial.triedAtSeconds = trial.timings.empty() ? m_runner.now() - m_start : trial.triedAtSeconds;
        auto timing = std::ranges::lower_bound(trial.timings, length, {}, &Timing::length);
        if (timing == trial.timings.end() || timing->length != length) {
            timing = trial.timings.insert(timing, {length, {}});
        }
        timing->seconds.push_back(outcome.seconds);
        return outcome.seconds;
    }

    void ensureRun(std::size_t trial, std::int64_t length) {
        if (fastestAt(trial, length) == never) {
            run(trial, length);
        }
    }

    /// The longest series, up to `longest`, that the trial runs in about `seconds`; 0 when it fails. Time grows at
    /// most with the square of the length, so the steps approach from below.
    std::int64_t calibrate(std::size_t trial, double seconds, std::int64_t longest) {
        std::int64_t length = std::min(m_limits.shortest, longest);
        const auto nextLength = [&] {
            const double growth = std::sqrt(1.2 * seconds / fastestAt(trial, length));
            return std::min(stepBelow(static_cast<double>(length) * std::clamp(growth, 1.0, 8.0)), longest);
        };
        while (true) {
            ensureRun(trial, length);
            // The first run at a new size may have paid for memory, or been disturbed.
            if (isUsable(trial) && nextLength() <= length &&
                timingAt(m_result.trials[trial], length)->seconds.size() == 1) {
                run(trial, length);
            }
            if (!isUsable(trial)) {
                return 0;
            }
            if (nextLength() <= length) {
                return length;
            }
            length = nextLength();
        }
    }

    /// False when every trial fails.
    bool chooseLength(double runSeconds) {
        if (m_result.length == 0) {
            m_result.length = calibrate(m_default, runSeconds, m_limits.longest);
        }
        for (std::size_t trial = 0; m_result.length == 0 && trial < m_result.trials.size(); ++trial) {
            m_result.length = calibrate(trial, runSeconds, m_limits.longest);
        }
        if (m_result.length > 0) {
            ensureRun(m_default, m_result.length);
        }
        return m_result.length > 0;
    }

    /// One trial of each variant, the default first, and then the families in turn, so that each is heard early.
    [[nodiscard]] std::vector<std::size_t> firstTrials(const BlockSizeMemory& memory) const {
        std::multimap<int, std::size_t> byTurn{{-1, m_default}};
        std::map<Family, int> turns;
        std::set<std::string> seen{m_result.byDefault.variant};
        for (std::size_t trial = 0; trial < m_result.trials.size(); ++trial) {
            if (seen.insert(variantOf(trial)).second) {
                const auto known = memory.find(variantOf(trial));
                const std::size_t best = known == memory.end() ? trial : indexOf({known->first, known->second});
                byTurn.emplace(turns[m_result.trials[trial].family]++, isUsable(best) ? best : trial);
            }
        }
        std::vector<std::size_t> trials;
        for (const auto& [turn, trial] : byTurn) {
            trials.push_back(trial);
        }
        return trials;
    }

    /// Sieves and the other families are screened at a length each: one that suits a diagonal kernel would time
    /// little but a sieve's preparation. The two groups meet only at the realistic size.
    void screenVariants(const BlockSizeMemory& memory, double untilShare) {
        const std::vector<std::size_t> trials = firstTrials(memory);
        const double runs = static_cast<double>(std::min(trials.size() + 12, m_result.trials.size() + 2));
        const double runSeconds = screeningShare * m_shareSeconds / runs;
        for (const std::size_t first : trials) {
            if (shareUsed() > untilShare) {
                break;
            }
            screen(first, runSeconds);
            // A variant that fails at one block size may yet run at another.
            for (std::size_t trial = 0, last = first; trial < m_result.trials.size() && !isUsable(last); ++trial) {
                if (variantOf(trial) == variantOf(first)) {
                    screen(trial, runSeconds);
                    last = trial;
                }
            }
        }
        anchorGroup(true);
        anchorGroup(false);
    }

    void screen(std::size_t trial, double runSeconds) {
        if (std::int64_t& length = screeningLength(trial); length == 0) {
            length = calibrate(trial, runSeconds, m_result.length);
        } else {
            ensureRun(trial, length);
        }
    }

    /// Runs a group's leader at the realistic size if none of it has been there, to learn how its times scale. The
    /// best sieve always gets that run, as its advantage grows with the length.
    void anchorGroup(bool sieves) {
        std::vector<TrialTime> group = rankedTrials(m_result);
        std::erase_if(group, [&](const TrialTime& timed) { return isSieve(timed.trial) != sieves; });
        if (!group.empty() && std::ranges::none_of(group, &TrialTime::confirmed) &&
            (sieves || group.front().seconds < worthAnchoring * bestConfirmedSeconds())) {
            run(group.front().trial, m_result.length);
        }
    }

    /// The best variant of each family goes first, and then the others, while there is time.
    void screenBlockSizes() {
        const std::vector<TrialTime> ranked = rankedTrials(m_result);
        std::vector<std::size_t> survivors;
        std::set<Family> families;
        std::set<std::string> variants;
        for (const TrialTime& timed : ranked) {
            if (timed.seconds <= worthBlockSizes * ranked.front().seconds &&
                variants.insert(variantOf(timed.trial)).second) {
                const bool leads = families.insert(m_result.trials[timed.trial].family).second;
                survivors.insert(leads ? survivors.begin() + std::ssize(families) - 1 : survivors.end(), timed.trial);
            }
        }
        for (const std::size_t survivor : survivors) {
            const double untilShare = survivor == survivors.front() ? finalistsUntil : blockSizesUntil;
            const std::int64_t length = screeningLength(survivor);
            for (std::size_t trial = 0; trial < m_result.trials.size(); ++trial) {
                if (variantOf(trial) == variantOf(survivor) && length > 0 && shareUsed() < untilShare) {
                    ensureRun(trial, length);
                }
            }
        }
    }

    /// Estimates shift with each confirmation, so the next finalist is chosen afresh each time.
    void confirmFinalists() {
        for (int finalists = 0; finalists < 2 || shareUsed() < finalistsUntil; ++finalists) {
            const double limit = worthConfirming * bestConfirmedSeconds();
            std::set<std::string> heard;
            for (const TrialTime& timed : confirmed()) {
                heard.insert(variantOf(timed.trial));
            }
            // Variants differ in how they scale far more than block sizes do, so a new one is given some credit.
            const auto promise = [&](const TrialTime& timed) {
                const double credit = heard.contains(variantOf(timed.trial)) ? 1 : 1.05;
                return timed.confirmed ? never : timed.seconds / credit;
            };
            const std::vector<TrialTime> ranked = rankedTrials(m_result);
            const auto next = std::ranges::min_element(ranked, {}, promise);
            if (next == ranked.end() || next->confirmed || promise(*next) > limit) {
                return;
            }
            run(next->trial, m_result.length);
        }
    }

    /// Takes turns, so that a drifting clock rate favours nobody.
    void repeatContenders(double margin) {
        for (bool ran = true; ran;) {
            ran = false;
            const std::vector<TrialTime> ranked = confirmed();
            for (const TrialTime& timed : ranked) {
                const bool contends = timed.fastestSeconds <= margin * ranked.front().seconds;
                const int wanted = contends && shareUsed() < 0.97 ? maxRepeats : 0;
                if (timed.runs < std::max(wanted, timed.trial == ranked.front().trial ? 2 : 0)) {
                    run(timed.trial, m_result.length);
                    ran = true;
                }
            }
        }
    }

    /// A leader that cannot be given its duel within `spareSeconds` wins only if it is the choice in use already.
    void chooseWinner(double spareSeconds, const std::optional<Configuration>& incumbent) {
        const std::vector<TrialTime> ranked = confirmed();
        if (ranked.empty()) {
            return;
        }
        const std::size_t leader = ranked.front().trial;
        const auto byDefault = std::ranges::find(ranked, m_default, &TrialTime::trial);
        bool wins = byDefault == ranked.end();
        if (!wins && clearGain * ranked.front().seconds < byDefault->seconds) {
            // Diagonal kernels all grow alike, but one that beats a sieve on a short series may lose on a long one.
            const bool growsAlike = m_hasGivenLength || !(isSieve(leader) || isSieve(m_default));
            const std::int64_t length = std::max(m_result.length, growsAlike ? 0 : m_limits.realistic);
            const double growth = std::pow(static_cast<double>(length) / static_cast<double>(m_result.length), 1.5);
            const bool isAffordable = 2 * (duelRounds + 2) * growth * byDefault->seconds <= spareSeconds;
            wins = length == m_result.length || isAffordable
                       ? winsDuel(leader, length) && (growsAlike || holdsAcrossBand(leader, length))
                       : m_result.trials[leader].configuration == incumbent;
        }
        m_result.winner = m_result.trials[wins ? leader : m_default].configuration;
    }

    /// On fresh runs, since those that made it the leader are the lucky ones among many. The two take turns in going
    /// first, and the challenger's slowest run must clearly beat the default's fastest.
    bool winsDuel(std::size_t challenger, std::int64_t length) {
        double slowest = 0;
        double toBeat = never;
        for (int round = 0; round < duelRounds && clearGain * slowest < toBeat; ++round) {
            for (const bool challenges : {round % 2 == 1, round % 2 == 0}) {
                const double seconds = run(challenges ? challenger : m_default, length);
                slowest = challenges ? std::max(slowest, seconds) : slowest;
                toBeat = challenges ? toBeat : std::min(toBeat, seconds);
            }
        }
        return clearGain * slowest < toBeat;
    }

    /// The best stride follows the window, so a sieve's race is also run towards each end of the band.
    bool holdsAcrossBand(std::size_t challenger, std::int64_t length) {
        const Target& target = m_result.target;
        return std::ranges::all_of(std::array{3 * target.window / 4, 2 * target.window}, [&](std::int64_t window) {
            Target moved = target;
            moved.window = std::clamp(window, target.windows.first, target.windows.last);
            if (moved == target) {
                return true;
            }
            m_announce(challenger);
            const RunOutcome byDefault = m_runner.run(moved, m_result.byDefault, length);
            const RunOutcome own = m_runner.run(moved, m_result.trials[challenger].configuration, length);
            m_result.trials[challenger].failure = own.failure;
            return own.failure.empty() && own.seconds < clearLoss * byDefault.seconds;
        });
    }

    TargetResult& m_result;
    TrialRunner& m_runner;
    std::function<void(std::size_t)> m_announce;
    LengthLimits m_limits;
    double m_start;
    std::vector<bool> m_isWarm;
    std::size_t m_default;
    bool m_hasGivenLength;
    double m_shareSeconds = never;
    std::int64_t m_sieveLength = 0;
    std::int64_t m_otherLength = 0;
};

double weightFrom(const Sweep& sweep, std::size_t first) {
    double weight = 0;
    for (std::size_t index = first; index < sweep.targets.size(); ++index) {
        weight += weightOf(sweep.targets[index].target);
    }
    return weight;
}

Progress progressOf(const Sweep& sweep, std::size_t target) {
    if (!sweep.exhaustive) {
        const double byTargets = 1 - weightFrom(sweep, target) / weightFrom(sweep, 0);
        return {std::clamp(sweep.seconds / sweep.budgetSeconds, byTargets, 1.0),
                std::max(sweep.budgetSeconds - sweep.seconds, 0.0)};
    }
    double tried = 0;
    double total = 0;
    for (const TargetResult& result : sweep.targets) {
        for (const Trial& trial : result.trials) {
            tried += trial.timings.empty() && trial.failure.empty() ? 0 : 1;
            total += 1;
        }
    }
    return {tried / total, tried < 10 ? std::nullopt : std::optional(sweep.seconds * (total - tried) / tried)};
}

} // namespace

void search(Sweep& sweep, TrialRunner& runner, const IncumbentSource& incumbentOf, const SweepObserver& observer) {
    const double start = runner.now() - sweep.seconds;
    BlockSizeMemory memory;
    for (std::size_t index = 0; index < sweep.targets.size() && !sweep.stopped; ++index) {
        const double left = sweep.budgetSeconds - sweep.seconds;
        if (!sweep.exhaustive && index > 0 && left < minShareSeconds / 2) {
            break;
        }
        TargetResult& result = sweep.targets[index];
        const double targetStart = runner.now();
        const auto updateClocks = [&] {
            sweep.seconds = runner.now() - start;
            result.seconds = runner.now() - targetStart;
        };
        TargetSearch targetSearch(result, runner, [&](std::size_t trial) {
            updateClocks();
            if (observer) {
                observer(sweep, {progressOf(sweep, index), index, trial});
            }
        });
        try {
            if (sweep.exhaustive) {
                targetSearch.runExhaustively();
            } else {
                const double weight = weightOf(result.target);
                const double wanted =
                    std::max(left * weight / weightFrom(sweep, index), minShareSeconds * std::sqrt(weight));
                const double share = std::max(std::min(wanted, left), minShareSeconds / 2);
                // A duel may draw on the shares of the targets after it, up to a fifth of what they have.
                const double spare = (1 - searchShare) * share + std::max(left - share, 0.0) / 5;
                targetSearch.runWithin(searchShare * share, std::clamp(left - share, 0.0, share), spare,
                                       incumbentOf ? incumbentOf(result.target) : std::nullopt, memory);
                targetSearch.remember(memory);
            }
        } catch (const Stopped&) {
            sweep.stopped = true;
        }
        updateClocks();
    }
}

} // namespace refrain::tuning

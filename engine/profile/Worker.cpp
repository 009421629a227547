#include "engine/profile/Worker.h"

#include "engine/profile/DefaultVariant.h"
#include "engine/profile/TuningLookup.h"

#include <fmt/format.h>

#include <new>
#include <thread>
#include <utility>

namespace refrain {
namespace {

constexpr std::chrono::milliseconds idleInterval{5};

std::string labelOf(const kernels::Device& device) {
    return fmt::format("{} ({})", device.id, device.name);
}

} // namespace

Worker::Worker(Dispatcher& dispatcher, WorkerSetup setup, std::stop_token stop)
    : m_dispatcher(dispatcher), m_setup(std::move(setup)), m_stop(std::move(stop)),
      m_memory(m_setup.problem, m_setup.plan, m_setup.memoryLimit), m_id(dispatcher.enlist()) {}

void Worker::run(const WorkerHooks& hooks) {
    if (!m_memory.fitsWhole()) {
        resign(fmt::format("On {} {}, so it is computed in tiles.", labelOf(plan().device), m_memory.shortfall()));
    }
    while (true) {
        try {
            m_memory.fitsWhole() ? workOnWhole(hooks) : workOnTiles(hooks);
            hooks.atEnd();
            return;
        } catch (const kernels::Interrupted&) {
            return;
        } catch (const kernels::DeviceOutOfMemory& error) {
            if (!retrySmaller()) {
                moveToCpu(error);
            }
        } catch (const kernels::DeviceError& error) {
            moveToCpu(error);
        } catch (const std::bad_alloc&) {
            if (!retrySmaller()) {
                resign("");
                throw;
            }
        } catch (const std::exception&) {
            resign(""); // Half a round must not be handed in later.
            throw;
        }
    }
}

void Worker::workOnWhole(const WorkerHooks& hooks) {
    open(m_setup.problem);
    m_seesAll = !m_setup.shared;
    if (const std::optional<Profile> known = m_dispatcher.known()) {
        m_seesAll = false;
        m_join->adopt(*known);
        m_seesAll = !m_setup.shared && m_setup.problem.spec.kind != ProfileKind::Sum;
    }
    const auto take = [this] { return m_dispatcher.takeRound(m_id, roundSize()); };
    for (Patches round = awaitWork(take, hooks); !round.empty(); round = awaitWork(take, hooks)) {
        if (const kernels::Patch first = round.front(); !isWholeRows(first)) {
            runRound(std::move(round), hooks);
        } else if (!settle(round, pairsIn(extentOf(m_setup.problem), round), first.rows, hooks)) {
            handIn();
            m_running.clear();
            m_dispatcher.giveBack(m_id, "");
        }
    }
}

void Worker::workOnTiles(const WorkerHooks& hooks) {
    const auto take = [this] { return m_dispatcher.takeTile(m_id, m_memory.tileSide()); };
    for (Patches tile = awaitWork(take, hooks); !tile.empty(); tile = awaitWork(take, hooks)) {
        m_excerpt = std::make_unique<Excerpt>(m_setup.problem, tile);
        PendingPairs& left = m_tileLeft.emplace(extentOf(m_setup.problem), tile);
        open(m_excerpt->problem());
        trySettling(tile, hooks);
        while (!left.empty() && runRound(left.takeRound(roundSize()), hooks) == JobPhase::Open) {
        }
        handIn();
        close();
    }
}

/// A worker that shares the job stays until it is over, in case another fails and its work comes back.
Patches Worker::awaitWork(const std::function<Patches()>& take, const WorkerHooks& hooks) {
    while (!m_stop.stop_requested()) {
        if (Patches taken = take(); !taken.empty() || !m_setup.shared) {
            return taken;
        }
        handIn();
        if (m_dispatcher.advance(m_id, 0, paths()) == JobPhase::Over) {
            return {};
        }
        hooks.betweenRounds();
        std::this_thread::sleep_for(idleInterval);
    }
    throw kernels::Interrupted();
}

void Worker::open(const kernels::JoinProblem& problem) {
    const bool isSum = problem.spec.kind == ProfileKind::Sum;
    // Half a round of a sum could be neither kept nor done again, so a stop then waits for the round.
    kernels::JoinOptions options{m_setup.threads, m_memory.queueRecords(),
                                 isSum && m_setup.resumable ? std::stop_token() : m_stop};
    options.blockSize = plan().blockSize;
    m_rival = tuning::rivalOf(plan(), problem.spec, problem.window);
    options.rival = rivalWithRoom(problem);
    options.wantsDraft = m_setup.wantsDraft && !m_excerpt;
    if (m_stop.stop_requested()) {
        throw kernels::Interrupted();
    }
    m_join = m_setup.open ? m_setup.open(problem, plan(), options)
                          : kernels::openJoin(problem, plan().device, plan().variant, options);
    m_pace = RoundPace(m_join->bandWidth());
    m_pairsRun = 0;
    m_hasNews = !isSum;
    if (isSum) {
        m_sumsHandedIn = m_join->bestSoFar().sum; // The pairs with constant windows, which are added once, at the end.
    }
}

kernels::Rival Worker::rivalWithRoom(const kernels::JoinProblem& problem) const {
    if (!m_rival) {
        return {};
    }
    const kernels::Rival index{kernels::findVariant(m_rival->variant.id), m_rival->blockSize};
    const kernels::Rival both{index.variant, index.blockSize, defaultScan(plan().device, problem.spec)};
    if (both.scan != nullptr && m_memory.hasRoomFor(plan().variant, both, problem)) {
        return both;
    }
    return m_memory.hasRoomFor(plan().variant, index, problem) ? index : kernels::Rival{};
}

void Worker::close() {
    m_closedPaths = paths();
    m_join.reset();
    m_excerpt.reset();
    m_tileLeft.reset();
    m_running.clear();
    m_hasNews = false;
}

/// Each round is half as large as all before it, which keeps the thresholds ahead of the hits, up to a limit in time.
RoundSize Worker::roundSize() const {
    const auto known = static_cast<double>(m_pairsRun + m_join->paths().scoutedPairs);
    RoundSize size{m_join->bandWidth(), std::min(m_pace.maxPairs(), known / 2), m_pace.maxPairs()};
    if (const std::optional<kernels::IndexForecast> forecast = m_join->forecast()) {
        // The fewer rows are searched together, the less they share. So there are only as many parts as a checkpoint
        // needs.
        constexpr double mostParts = 16;
        const double toSave = m_setup.resumable ? forecast->seconds / m_setup.handInInterval.count() : 1;
        const double parts = toSave < mostParts ? std::max(toSave, 1.0) : mostParts;
        size.wholeRows = m_join->rows().size() / static_cast<std::int64_t>(parts) + 1;
        size.relativeCost = forecast->relativeCost;
    }
    return size;
}

ProfilePlan Worker::planAsRun() const {
    return m_rival && paths().indexShare() > 0.5 ? *m_rival : plan();
}

/// An index settles all of the excerpt, which may hold several times the tile's pairs.
void Worker::trySettling(const Patches& tile, const WorkerHooks& hooks) {
    const std::optional<kernels::IndexForecast> forecast = m_join->forecast();
    const std::int64_t inExcerpt = extentOf(m_excerpt->problem()).pairs();
    const std::int64_t inTile = pairsIn(extentOf(m_setup.problem), tile);
    if (!forecast || forecast->relativeCost * static_cast<double>(inExcerpt) > static_cast<double>(inTile)) {
        return;
    }
    if (settle({}, inTile, m_join->rows(), hooks)) {
        m_tileLeft = PendingPairs(extentOf(m_setup.problem), {});
        m_hasNews = true;
        m_closedPaths.indexPairs += inTile - inExcerpt;
        m_dispatcher.advance(m_id, 0, paths());
    }
}

/// Returns false if the index gave up. The round is then still running.
bool Worker::settle(Patches round, std::int64_t pairs, kernels::Range rows, const WorkerHooks& hooks) {
    m_running = std::move(round);
    if (const auto forecast = m_join->forecast(); m_rival && forecast && forecast->scans) {
        const kernels::Variant& scan = *defaultScan(plan().device, m_setup.problem.spec);
        m_rival = {plan().device, scan, scan.blockSizes.front(), PlanSource::Default};
    }
    std::int64_t reported = 0;
    const auto onShare = [&](double share) {
        // The draft counts for a pair, so that it is reported.
        const auto done = std::max<std::int64_t>(static_cast<std::int64_t>(share * static_cast<double>(pairs)), 1);
        m_hasNews = true;
        if (done < pairs) {
            report(done - reported, hooks);
            reported = done;
        }
    };
    onShare(0);
    const bool isSettled = m_join->settle(rows, onShare);
    m_hasNews = true;
    if (isSettled) {
        m_running.clear();
        report(pairs - reported, hooks);
    }
    return isSettled;
}

JobPhase Worker::runRound(Patches round, const WorkerHooks& hooks) {
    const Clock::time_point start = Clock::now();
    m_running = std::move(round);
    if (m_stop.stop_requested()) {
        throw kernels::Interrupted();
    }
    m_hasNews = true;
    std::vector<kernels::WorkUnit> units;
    for (const kernels::Patch& band : m_running) {
        const auto [rows, diagonals] = m_excerpt ? m_excerpt->inExcerpt(band) : band;
        const auto unit = std::ranges::find(units, rows, &kernels::WorkUnit::rows);
        (unit == units.end() ? units.emplace_back(kernels::WorkUnit{rows, {}}) : *unit).diagonals.push_back(diagonals);
    }
    for (const kernels::WorkUnit& unit : units) {
        m_join->run(unit);
    }
    const std::int64_t pairs = pairsIn(extentOf(m_setup.problem), std::exchange(m_running, {}));
    m_pairsRun += pairs;
    m_pace.record(static_cast<double>(pairs), std::chrono::duration<double>(Clock::now() - start).count());
    return report(pairs, hooks);
}

JobPhase Worker::report(std::int64_t pairs, const WorkerHooks& hooks) {
    const JobPhase phase = m_dispatcher.advance(m_id, pairs, paths());
    exchangeIfDue();
    hooks.betweenRounds();
    return phase;
}

void Worker::exchangeIfDue() {
    // Thresholds move in proportion to the work done, so others' are worth having each time that has doubled.
    const bool adopts = m_setup.shared && !m_excerpt && m_setup.problem.spec.kind != ProfileKind::Sum;
    const Clock::time_point last = adopts ? m_lastExchange : m_lastHandIn;
    const Clock::time_point start = Clock::now();
    auto interval = m_setup.handInInterval;
    if (interval.count() > 0) {
        interval = adopts ? std::min<decltype(interval)>(interval, last - m_start) : interval;
        interval = std::max(interval, 20 * m_exchangeCost);
    }
    if (start - last < interval) {
        return;
    }
    handIn();
    if (const std::optional<Profile> known = adopts ? m_dispatcher.known() : std::nullopt) {
        m_join->adopt(*known);
    }
    m_lastExchange = Clock::now();
    m_exchangeCost = m_lastExchange - start;
}

void Worker::handIn() {
    if (!m_hasNews) {
        return;
    }
    WorkReport report{m_join->bestSoFar(), m_excerpt ? std::optional(m_excerpt->placements()) : std::nullopt,
                      m_tileLeft ? m_tileLeft->patches() : Patches()};
    report.unfinished.insert(report.unfinished.end(), m_running.begin(), m_running.end());
    for (std::size_t row = 0; row < report.profile.sum.size(); ++row) {
        report.profile.sum[row] -= std::exchange(m_sumsHandedIn[row], report.profile.sum[row]);
    }
    m_dispatcher.handIn(m_id, std::move(report));
    m_hasNews = false;
    m_lastHandIn = Clock::now();
}

void Worker::handInIfPossible() {
    try {
        handIn();
    } catch (const kernels::DeviceError& error) {
        resign(fmt::format("{} The last rounds on {} are lost.", error.cause(), labelOf(plan().device)));
    }
}

void Worker::resign(const std::string& notice) {
    close();
    m_dispatcher.giveBack(m_id, notice);
}

kernels::PathCounts Worker::paths() const {
    kernels::PathCounts counts = m_closedPaths;
    return m_join ? counts += m_join->paths() : counts;
}

bool Worker::retrySmaller() {
    if (!m_memory.shrink()) {
        return false;
    }
    resign(std::exchange(m_hasShrunk, true)
               ? ""
               : fmt::format("Memory ran out on {}, so the job goes on in smaller tiles.", labelOf(plan().device)));
    return true;
}

void Worker::moveToCpu(const kernels::DeviceError& error) {
    const ProfilePlan failed = plan();
    if (failed.device.kind == kernels::DeviceKind::Cpu || failed.source == PlanSource::Request) {
        resign("");
        throw error;
    }
    resign(fmt::format("{} The CPU takes over from {}: the result is the same, but comes later.", error.cause(),
                       labelOf(failed.device)));
    m_setup.plan = tuning::lookUp(kernels::cpuDevice(), m_setup.problem.spec, failed.variant.precision(),
                                  m_setup.problem.window, *tuning::TuningCache().read());
    m_memory = WorkerMemory(m_setup.problem, plan(), m_setup.memoryLimit);
    m_hasShrunk = false;
}

} // namespace refrain

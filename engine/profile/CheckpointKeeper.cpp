#include "engine/profile/CheckpointKeeper.h"

#include "engine/core/Paths.h"
#include "engine/io/write/AtomicFile.h"
#include "engine/profile/Planner.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace refrain {
namespace {

constexpr std::chrono::duration<double> shortestKeptJob{3};
constexpr std::int64_t maxEntriesSavedPromptly = 1 << 23; ///< 128 MiB.
constexpr double minShareWorthALargeFile = 0.001;

std::string percentText(double share) {
    return fmt::format("{:.1f}%", std::floor(1000 * share) / 10);
}

} // namespace

CheckpointKeeper::CheckpointKeeper(const ProfileRequest& request, Precision precision, NoticeCallback notice)
    : m_checkpoints(request.job.checkpoints.get()), m_problem(problemOf(request)), m_notice(std::move(notice)) {
    if (m_checkpoints != nullptr &&
        !(m_checkpoints->options().folder.empty() && m_checkpoints->options().file.empty())) {
        m_identity = identityOf(request, precision);
        m_path = m_checkpoints->claim(m_identity);
    }
}

JobProgress CheckpointKeeper::resume() {
    JobProgress progress{std::nullopt, {extentOf(m_problem).whole}};
    if (m_path.empty()) {
        return progress;
    }
    if (isNamed()) {
        checkWritable(m_path);
    }
    if (std::error_code ignored; std::filesystem::exists(m_path, ignored)) {
        try {
            progress = readCheckpoint(m_path, m_identity, m_problem);
            m_shareKept = shareDone(progress.left);
            m_notice(fmt::format("Resuming at {}, from the checkpoint{}.", percentText(*m_shareKept), nameForUser()));
        } catch (const DamagedCheckpoint& error) {
            m_notice(fmt::format("{} The job starts from the beginning.", error.what()));
        }
    }
    return progress;
}

bool CheckpointKeeper::isDue() const {
    if (m_path.empty()) {
        return false;
    }
    const auto interval = m_checkpoints->options().interval;
    return interval.count() == 0 || Clock::now() - m_lastSave >= std::max(interval, 20 * m_saveCost);
}

bool CheckpointKeeper::keepsStoppedJob(double shareDone, bool isAnswered) const {
    const bool addsProgress = shareDone >= m_shareKept.value_or(0) + minShareWorthALargeFile;
    const bool isWorthAFile =
        !m_path.empty() && (isNamed() || m_shareKept || isDue() || Clock::now() - m_start >= shortestKeptJob);
    return isWorthAFile && (!isLarge() || (addsProgress && (isNamed() || isAnswered)));
}

bool CheckpointKeeper::keepsFinishedJob() const {
    return !m_path.empty() && m_checkpoints->options().keepsFinishedJobs && m_shareKept != 1.0 &&
           (m_shareKept || Clock::now() - m_start >= std::min(m_checkpoints->options().interval, shortestKeptJob));
}

bool CheckpointKeeper::save(const JobLedger& ledger, const std::stop_token& stop) {
    const Clock::time_point start = Clock::now();
    const std::int64_t reports = ledger.reportCount();
    if (reports == m_reportsSaved) {
        return false;
    }
    try {
        if (!isNamed()) {
            m_checkpoints->prepareFolder();
        }
        ledger.inspect([&](const Profile& profile, const Patches& left) {
            const CheckpointHeader header{m_identity, shareDone(left)};
            writeFileAtomically(m_path, [&](std::ostream& out) {
                writeCheckpoint(out, header, profile, left, isLarge() ? stop : std::stop_token());
            });
            m_shareKept = header.shareDone;
        });
        m_reportsSaved = reports;
        m_hasComplained = false;
    } catch (const Stopped&) {
        return false;
    } catch (const std::runtime_error& error) {
        if (!std::exchange(m_hasComplained, true)) {
            m_notice(fmt::format("No checkpoint could be saved, but the job does not depend on it. {}", error.what()));
        }
    }
    m_lastSave = Clock::now();
    m_saveCost = m_lastSave - start;
    return m_reportsSaved == reports;
}

void CheckpointKeeper::sayWhatIsKept() const {
    if (m_shareKept) {
        m_notice(fmt::format("The checkpoint{} holds {} of the job. Run it again to go on from there.", nameForUser(),
                             percentText(*m_shareKept)));
    }
}

bool CheckpointKeeper::isLarge() const {
    const ProfileSpec& spec = m_problem.spec;
    const int perWindow = spec.kind == ProfileKind::KNearest ? spec.neighbours : 1;
    return spec.kind != ProfileKind::Summary && std::ssize(m_problem.series) * perWindow > maxEntriesSavedPromptly;
}

std::string CheckpointKeeper::nameForUser() const {
    return isNamed() ? fmt::format(" \"{}\"", utf8Of(m_path)) : "";
}

double CheckpointKeeper::shareDone(const Patches& left) const {
    const kernels::JoinExtent extent = extentOf(m_problem);
    return 1 - static_cast<double>(pairsLeftIn(extent, left)) /
                   static_cast<double>(std::max<std::int64_t>(extent.pairs(), 1));
}

} // namespace refrain

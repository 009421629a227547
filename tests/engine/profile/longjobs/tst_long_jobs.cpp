// Checkpoints and failing devices, on the CPU.
#include "engine/profile/CheckpointKeeper.h"
#include "engine/profile/Planner.h"
#include "engine/profile/ProfileJob.h"
#include "tests/engine/profile/longjobs/FailingJoin.h"
#include "tests/engine/profile/longjobs/SharingChecks.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/BruteForce.h"
#include "tests/support/DistanceMatrix.h"
#include "tests/support/TestData.h"

#include <QTest>

#include <atomic>
#include <cmath>
#include <fstream>
#include <iterator>

using namespace refrain;
using namespace refrain::test;

namespace {

namespace fs = std::filesystem;

/// Workers that pass for GPUs and compute on the CPU. `mayThrow` is given the length of the join's series.
JobTeam pretendGpus(int count, ProfileRequest request, const std::function<void(std::int64_t)>& mayThrow) {
    request.device = DeviceChoice::Cpu;
    ProfilePlan plan = planProfile(request);
    plan.device = {"gpu0", kernels::DeviceKind::Gpu, "Pretend", 0, 1, 90, std::int64_t{1} << 33};
    const auto open = [mayThrow](const kernels::JoinProblem& problem, const ProfilePlan& chosen,
                                 const kernels::JoinOptions& options) -> std::unique_ptr<kernels::Join> {
        auto join = kernels::openJoin(problem, kernels::cpuDevice(), chosen.variant, options);
        if (chosen.device.kind == kernels::DeviceKind::Cpu) {
            return join;
        }
        return std::make_unique<FailingJoin>(std::move(join), std::bind_front(mayThrow, std::ssize(problem.series)));
    };
    return {.plans = std::vector(count, plan), .open = open};
}

[[noreturn]] void failLaunch() {
    throw kernels::DeviceError("The GPU failed while computing.", "Start again.");
}

[[noreturn]] void failAllocation() {
    throw kernels::DeviceOutOfMemory("The GPU has too little free memory.", "Close other programs.");
}

std::string bytesOf(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

/// The series of tests/data/checkpoints. Whole numbers are the same everywhere.
std::vector<double> fixtureSeries() {
    std::vector<double> values(1500);
    std::ranges::generate(values, [state = 1U]() mutable { return (state = state * 1664525U + 1013904223U) >> 22U; });
    return values;
}

} // namespace

class LongJobTest : public QObject {
    Q_OBJECT

    const std::vector<double> m_series = fixtureSeries();
    BruteForce m_truth{m_series, std::nullopt, 32};
    const QTemporaryDir m_folder;
    const fs::path m_file = m_folder.filePath("job.refrain-checkpoint").toStdString();

    [[nodiscard]] ProfileRequest request() const {
        ProfileRequest made{m_series, std::nullopt, 32, DeviceChoice::Cpu, ""};
        made.job.checkpoints = std::make_shared<Checkpoints>(CheckpointOptions{.file = m_file});
        return made;
    }

    void store(const std::string& bytes) const { std::ofstream(m_file, std::ios::binary) << bytes; }

    static QString refusalOf(const ProfileRequest& wrong) {
        try {
            computeProfile(wrong);
            return "accepted";
        } catch (const InputError& error) {
            return error.what();
        }
    }

private slots:
    void init() { fs::remove(m_file); }

    void aStopWritesNoLargeCheckpointOfNoProgress() {
        const std::vector<double> walk = SeriesMaker(1).make(Shape::Walk, 33000);
        ProfileRequest large = request();
        large.series = walk;
        large.spec = {ProfileKind::KNearest, Metric::Normalised, 256};
        std::stop_source stop;
        ProfileObserver observer;
        observer.onPlanned = [&](const ProfilePlan&) { stop.request_stop(); };
        observer.wantsPartialResult = false;
        const ProfileResult result = computeProfile(large, observer, stop.get_token());
        QVERIFY(!result.complete && result.profile.distance.empty() && !fs::exists(m_file));

        large.job = request().job;
        const CheckpointKeeper keeper(large, Precision::Double, {});
        QVERIFY(!keeper.keepsStoppedJob(0.0005, true) && keeper.keepsStoppedJob(0.01, false));
        QVERIFY(CheckpointKeeper(request(), Precision::Double, {}).keepsStoppedJob(0, false));
    }

    void aFailureAtAnyMomentLosesNothing() {
        SeriesMaker random(1);
        int takeovers = 0;
        int retries = 0;
        for (const int workers : {1, 3}) {
            const auto compute = [&](ProfileRequest made) {
                const QTemporaryDir folder;
                made.job.checkpoints = random.between(0, 1) == 0 ? eagerCheckpoints(folder) : nullptr;
                std::atomic<std::int64_t> calls = 0;
                const std::int64_t allocation = random.between(1, 6);
                const std::int64_t launch = random.between(1, 12);
                const auto mayThrow = [&](std::int64_t /*length*/) {
                    const std::int64_t call = ++calls;
                    call == launch ? failLaunch() : (call == allocation ? failAllocation() : void());
                };
                ProfileResult result = leadProfileJob(made, pretendGpus(workers, made, mayThrow), {}, {});
                takeovers += mentions(result.notices, "failed while computing. The CPU takes over from gpu0") ? 1 : 0;
                retries += mentions(result.notices, "smaller tiles") ? 1 : 0;
                return result;
            };
            QCOMPARE(faultInAnyKind(workers, compute).c_str(), "");
        }
        QVERIFY(takeovers >= 20 && retries >= 10);
    }

    void tilesShrinkUntilTheyFitAndThenTheCpuTakesOver() {
        for (const std::int64_t room : {500, 50}) {
            const auto mayThrow = [room](std::int64_t length) { length > room ? failAllocation() : void(); };
            const ProfileResult result = leadProfileJob(request(), pretendGpus(1, request(), mayThrow), {}, {});
            QCOMPARE(m_truth.faultIn(result.profile).c_str(), "");
            QCOMPARE(result.plan.device.id.c_str(), room == 500 ? "gpu0" : "cpu");
            QCOMPARE(result.notices.size(), room == 500 ? 1U : 2U);
        }
    }

    void aNamedVariantIsNotReplacedButItsProgressIsKept() {
        ProfileRequest made = request();
        made.job.checkpoints = eagerCheckpoints(m_folder);
        JobTeam team = pretendGpus(
            1, made, [calls = std::make_shared<int>()](std::int64_t) { ++*calls > 3 ? failLaunch() : void(); });
        team.plans[0].source = PlanSource::Request;
        QVERIFY_THROWS_EXCEPTION(kernels::DeviceError, leadProfileJob(made, team, {}, {}));
        const ProfileResult result = computeProfile(made);
        QVERIFY(mentions(result.notices, "Resuming at") && m_truth.faultIn(result.profile).empty());
        made.job.checkpoints->discard();
        QVERIFY(fs::is_empty(m_file.parent_path()));
    }

    void workersFromElsewhereMayFailOrLeave() {
        ProfileRequest made = request();
        made.job.checkpoints = eagerCheckpoints(m_folder);
        const auto serve = [made](Dispatcher& leader) {
            ProfileRequest impossible = made;
            impossible.job.workers = {"abacus"};
            helpWithProfileJob(impossible, leader, {});
            const int deserter = leader.enlist();
            leader.takeTile(deserter, 300);
            leader.giveBack(deserter, "");
            helpWithProfileJob(made, leader, {});
        };
        const ProfileResult result = leadProfileJob(made, {3, serve}, {}, {});
        QCOMPARE(m_truth.faultIn(result.profile).c_str(), "");
        QVERIFY(mentions(result.notices, "the others do its part"));
        made.job.checkpoints->discard();
    }

    void halfARoundOfASumNeverReachesTheCheckpoint() {
        ProfileRequest made = request();
        made.spec.kind = ProfileKind::Sum;
        const JobTeam team = pretendGpus(1, made, [calls = std::make_shared<int>()](std::int64_t) {
            ++*calls == 3 ? throw std::logic_error("Not the device's fault.") : void();
        });
        QVERIFY_THROWS_EXCEPTION(std::logic_error, leadProfileJob(made, team, {}, {}));
        made.job = request().job;
        const DistanceMatrix truth(m_series, std::nullopt, 32, Metric::Normalised);
        QCOMPARE(truth.faultIn(computeProfile(made).profile, made.spec, Precision::Double).c_str(), "");
    }

    void anotherJobsCheckpointIsRefusedAndKept() {
        QVERIFY(!computeRounds(request(), 1).complete);
        const std::string kept = bytesOf(m_file);
        std::vector<double> changed = m_series;
        changed[777] = std::nextafter(changed[777], 0);
        const std::vector<std::pair<const char*, std::function<void(ProfileRequest&)>>> changes{
            {"other data of the same length", [&](auto& it) { it.series = changed; }},
            {"1500 values, not 1499", [&](auto& it) { it.series = it.series.first(1499); }},
            {"no second series", [&](auto& it) { it.against = m_series; }},
            {"window of 32, not 33", [](auto& it) { it.window = 33; }},
            {"kind nearest, not left", [](auto& it) { it.spec.kind = ProfileKind::Left; }},
            {"normalised distance", [](auto& it) { it.spec.metric = Metric::Plain; }},
            {"double precision", [](auto& it) { it.precision = Precision::Single; }}};
        for (const auto& [words, change] : changes) {
            ProfileRequest other = request();
            change(other);
            QVERIFY2(refusalOf(other).contains(words), words);
        }
        QCOMPARE(bytesOf(m_file), kept);
    }

    void aDamagedCheckpointIsReportedAndTheJobStartsAgain() {
        computeRounds(request(), 1);
        const std::string whole = bytesOf(m_file);
        for (const std::size_t at :
             std::vector<std::size_t>{0, 5, 12, 60, 127, 140, whole.size() / 2, whole.size() - 20, whole.size() - 1}) {
            std::string flipped = whole;
            flipped[std::max<std::size_t>(at, 12)] ^= 4;
            for (const std::string& bytes : {whole.substr(0, at), flipped}) {
                store(bytes);
                const ProfileResult result = computeProfile(request());
                QVERIFY(mentions(result.notices, "damaged or cut short") && m_truth.faultIn(result.profile).empty());
            }
        }
    }

    void aStrangeFileIsLeftAlone() {
        using namespace std::string_literals;
        for (const auto& [bytes, words] : {std::pair("time,value\n1,2\n"s, "not a Refrain checkpoint"),
                                           std::pair("RFRNCKPT\3\0\0\0"s, "Use a later Refrain")}) {
            store(bytes);
            QVERIFY(refusalOf(request()).contains(words));
            QCOMPARE(bytesOf(m_file), bytes);
        }
    }

    void aCheckpointOfEachFormatResumes_data() {
        QTest::addColumn<QString>("variant");
        QTest::newRow("version-1") << "cpu-sieve4-portable";
        QTest::newRow("version-2") << "cpu-index64-portable";
    }

    void aCheckpointOfEachFormatResumes() {
        QFETCH(const QString, variant);
        store(bytesOf(dataFolder() / "checkpoints" / (QTest::currentDataTag() + std::string(".refrain-checkpoint"))));
        const double share = readCheckpointHeader(m_file).shareDone;
        ProfileRequest made = request();
        made.variant = variant.toStdString();
        const ProfileResult result = computeProfile(made);
        QVERIFY(share > 0.1 && mentions(result.notices, "Resuming at"));
        QCOMPARE(result.paths.totalPairs(), std::llround((1 - share) * 1460 * 1461 / 2));
        QCOMPARE(m_truth.faultIn(result.profile).c_str(), "");
    }

    void aFolderFindsEachJobAndForgetsOldOnes() {
        const QTemporaryDir folder;
        ProfileRequest made = request();
        made.job.checkpoints = eagerCheckpoints(folder);
        computeRounds(made, 1);
        const fs::path first = fs::directory_iterator(folder.path().toStdString())->path();
        fs::last_write_time(first, fs::last_write_time(first) - std::chrono::days(29));
        made.window = 40;
        QVERIFY(!mentions(computeRounds(made, 1).notices, "Resuming") && fs::exists(first));
        QCOMPARE(made.job.checkpoints->latestFor(m_series, {}).value_or(CheckpointHeader()).identity.window, 40);
        QVERIFY(!made.job.checkpoints->latestFor(m_series, m_series));
        fs::last_write_time(first, fs::last_write_time(first) - std::chrono::days(2));
        QVERIFY(mentions(computeRounds(made, 1).notices, "Resuming") && !fs::exists(first));
    }

    void impossibleChoicesAreRefused() {
        ProfileRequest made = request();
        made.job.memoryLimit = 9000;
        QVERIFY(refusalOf(made).contains("9 kB of memory is too little"));
        made.job = {{"cpu", "abacus"}};
        QVERIFY(refusalOf(made).contains("no device \"abacus\""));
    }
};

int main(int argc, char** argv) {
    SharingChecks sharing(kernels::cpuDevice());
    LongJobTest test;
    return QTest::qExec(&sharing, argc, argv) + QTest::qExec(&test, argc, argv) == 0 ? 0 : 1;
}

#include "tst_long_jobs.moc"

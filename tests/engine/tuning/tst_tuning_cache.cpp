// The cache, the lookup and the saved sweeps, in this process and through the command line.
#include "engine/core/Errors.h"
#include "engine/profile/TuningLookup.h"
#include "engine/tuning/SweepArchive.h"
#include "engine/tuning/cache/Ranking.h"
#include "engine/tuning/cache/TuningJson.h"
#include "tests/cli/CliRun.h"
#include "tests/support/TestData.h"

#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <fstream>
#include <sstream>

using namespace refrain;
using namespace refrain::test;
using namespace refrain::tuning;

namespace {

const kernels::Device& cpu() {
    return kernels::cpuDevice();
}

Target targetFor(std::int64_t window) {
    const std::vector<Target> targets = targetsOf(cpu());
    return *std::ranges::find_if(targets, [&](const Target& target) {
        return TargetFilter{{ProfileKind::Nearest}, {Metric::Normalised}, {Precision::Double}, {window}}.accepts(
            target);
    });
}

/// The last exact variant of the family, which is never the default for a window of 100 or more.
Configuration unusual(kernels::Family family = kernels::Family::Diagonal) {
    Configuration found;
    for (const kernels::Variant& variant : kernels::variantTable()) {
        if (variant.family == family && canServe(cpu(), variant, targetFor(100))) {
            found = {variant.id, variant.blockSizes.back()};
        }
    }
    return found;
}

Sweep sweepWonBy(const Configuration& winner, std::int64_t window) {
    Sweep sweep;
    sweep.device = keyOf(cpu());
    sweep.targets.push_back({targetFor(window), winner, {{winner, {}, {{1000, {0.5}}}}}, 1000, winner});
    return sweep;
}

ProfilePlan planFor(std::int64_t window, const TuningList& shipped = {}) {
    return lookUp(cpu(), {}, Precision::Double, window, *TuningCache().read(), shipped);
}

QString fixture(const char* name) {
    return QString::fromStdU16String((dataFolder() / name).u16string());
}

QJsonObject bench(const char* window = "100") {
    return runCli({"bench", "--json", "--device", "cpu", "--length", "2000", "--repeats", "1", "--window", window})
        .json()
        .object();
}

} // namespace

class TuningCacheTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QString cacheFile() const { return m_folder->filePath("new/cache.json"); }

    void writeCache(const std::string& text) const {
        std::filesystem::create_directories(TuningCache().path().parent_path());
        std::ofstream(TuningCache().path()) << text;
    }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init() {
        m_folder = std::make_unique<QTemporaryDir>();
        qputenv("REFRAIN_TUNING_CACHE", cacheFile().toLocal8Bit());
        qunsetenv("REFRAIN_NO_TUNING_HINT");
    }

    void looksUpTheCacheThenShippedThenTheDefault() {
        QCOMPARE(planFor(100).source, PlanSource::Default);
        QVERIFY(planFor(100).untuned);

        TuningList shipped;
        shipped.entries.push_back({keyOf(cpu()), targetFor(100), unusual(kernels::Family::Sieve)});
        QCOMPARE(planFor(100, shipped).source, PlanSource::Shipped);
        QCOMPARE(planFor(100, shipped).variant.id, unusual(kernels::Family::Sieve).variant);

        QCOMPARE(TuningCache().store(sweepWonBy(unusual(), 100)), 1);
        const ProfilePlan plan = planFor(200, shipped);
        QCOMPARE(plan.source, PlanSource::Cache);
        QVERIFY((Configuration{plan.variant.id, plan.blockSize} == unusual()) && !plan.untuned);
        QCOMPARE(planFor(256).source, PlanSource::Default);
    }

    void aStaleEntryFallsThroughAlone() {
        TuningCache().store(sweepWonBy(unusual(), 500));
        std::vector<Sweep> stale(5, sweepWonBy(unusual(), 100));
        stale[0].device.kernelVersion = "older";
        stale[1].device.name = "Another processor";
        stale[2].device.architecture = "sm_90";
        stale[3].targets[0].winner->variant = "retired";
        stale[4].targets[0].winner->blockSize = 7;
        for (const Sweep& sweep : stale) {
            TuningCache().store(sweep);
            QCOMPARE(planFor(100).source, PlanSource::Default);
            QCOMPARE(planFor(500).source, PlanSource::Cache);
        }
    }

    void aSieveIsNotUsedBelowItsWindows() {
        TuningCache().store(sweepWonBy(unusual(kernels::Family::Sieve), 16));
        QCOMPARE(planFor(4).source, PlanSource::Default);
        QVERIFY(!planFor(4).untuned);
    }

    void aCorruptFileNeverStopsARun() {
        for (const std::string& text : {std::string("{\"format\": \"refrain-tun"), std::string("[1, 2]"),
                                        std::string(100'000, '['), std::string("\xff\xfe\0x", 4),
                                        std::string(R"({"format": "refrain-tunings", "version": 1, "entries": 3})")}) {
            writeCache(text);
            QCOMPARE(planFor(100).source, PlanSource::Default);
            QVERIFY(!TuningCache().problem().empty());
            TuningCache().store(sweepWonBy(unusual(), 100));
            QCOMPARE(planFor(100).source, PlanSource::Cache);
            QCOMPARE(readFile(cacheFile() + ".corrupt").toStdString(), text);
        }
    }

    void aNewerFileIsNeitherUsedNorChanged() {
        const std::string text = R"({"format": "refrain-tunings", "version": 2, "entries": {}})";
        writeCache(text);
        QCOMPARE(bench()["chosen_by"].toString(), "default");
        const CliRun run = runCli({"tune", "--device", "cpu", "--budget", "0.1"});
        QVERIFY2(run.status == 0 && run.errors.contains("newer Refrain"), run.errors);
        QCOMPARE(readFile(cacheFile()).toStdString(), text);
    }

    void aPinOutlastsSweepsUntilReset() {
        TuningCache cache;
        cache.store(sweepWonBy(unusual(), 500));
        cache.pin(keyOf(cpu()), targetFor(100), unusual());
        QCOMPARE(cache.store(sweepWonBy(unusual(kernels::Family::Sieve), 100)), 0);
        QCOMPARE(planFor(100).source, PlanSource::Pinned);
        QCOMPARE(planFor(100).variant.id, unusual().variant);

        QCOMPARE(runCli({"tune", "--device", "cpu", "--reset", "--window", "100"}).status, 0);
        QCOMPARE(planFor(100).source, PlanSource::Default);
        QCOMPARE(planFor(500).source, PlanSource::Cache);
    }

    void processesMayWriteAtOnce() {
        const QStringList windows{"10", "30", "100", "500"};
        const QString choice = QString::fromStdString(describe(unusual()));
        for (int round = 0; round < 3; ++round) {
            QFile::remove(cacheFile());
            std::array<QProcess, 4> processes;
            for (int index = 0; index < windows.size(); ++index) {
                startCli(processes.at(index), {"tune", "--device", "cpu", "--pin", choice, "--window", windows[index]});
            }
            for (QProcess& process : processes) {
                const CliRun run = finishCli(process);
                QVERIFY2(run.status == 0, run.errors);
            }
            for (const QString& window : windows) {
                QCOMPARE(planFor(window.toInt()).source, PlanSource::Pinned);
            }
        }
    }

    void aLaterProcessRunsTheWinnerOfAFilteredSweep() {
        TuningCache().store(sweepWonBy(unusual(), 500));
        const QString saved = m_folder->filePath("sweep");
        const CliRun run = runCli({"tune", "--device", "cpu", "--budget", "0.3", "--kind", "nearest-distance",
                                   "--metric", "normalised", "--precision", "double", "--window", "100", "--family",
                                   "sieve,diagonal", "--output", saved});
        QVERIFY2(run.status == 0, run.errors);
        const Sweep sweep = loadSweep(saved.toStdU16String());
        QCOMPARE(sweep.targets.size(), 1U);
        QVERIFY(run.output.contains(describe(*sweep.targets[0].winner).c_str()));
        QCOMPARE(pastSweeps(TuningCache()).size(), 1U);

        for (const auto& [window, winner] : {std::pair("100", *sweep.targets[0].winner), std::pair("500", unusual())}) {
            const QJsonObject result = bench(window);
            QCOMPARE(result["chosen_by"].toString(), "cache");
            QCOMPARE(result["variant"].toString().toStdString(), winner.variant);
            QCOMPARE(result["block_size"].toInt(), winner.blockSize);
        }
    }

    void theIndexIsTunedApartAndStillMeetsTheSieve() {
        const CliRun run =
            runCli({"tune", "--device", "cpu", "--budget", "0.3", "--family", "index", "--window", "10"});
        QVERIFY2(run.status == 0, run.errors);
        const std::vector<Tuning> entries = TuningCache().read()->entries;
        QVERIFY(entries.size() == 1 && entries[0].target.index);
        QCOMPARE(lookUp(cpu(), {}, Precision::Double, 10, *TuningCache().read()).source, PlanSource::Default);
        const QJsonObject result = bench("10");
        QCOMPARE(result["chosen_by"].toString(), "cache");
        QCOMPARE(result["variant"].toString().toStdString(), entries[0].configuration.variant);
    }

    void tuningForASeriesHoldsForItsWindowAlone() {
        const CliRun run = runCli({"tune", fixture("numeric/nan_gaps.txt"), "--window", "70", "--device", "cpu",
                                   "--budget", "0.3", "--json"});
        QVERIFY2(run.status == 0, run.errors);
        const Sweep sweep = parseSweep(run.output.toStdString(), "output");
        QCOMPARE(sweep.series, "nan_gaps.txt");
        QCOMPARE(sweep.targets.at(0).length, 1500);
        QVERIFY(std::ranges::all_of(sweep.targets[0].trials, [](const Trial& trial) { return trial.failure.empty(); }));
        QCOMPARE(planFor(70).source, PlanSource::Cache);
        QCOMPARE(planFor(71).source, PlanSource::Default);
    }

    void aMissGivesOneHintThatCanBeSilenced() {
        const auto hintsAfter = [](double seconds) {
            ProfileResult result;
            result.plan = planFor(100);
            result.seconds = seconds;
            return claimHintAfter(result);
        };
        QVERIFY(!hintsAfter(0.023));
        QVERIFY(!runCli({"profile", fixture("numeric/window_4.txt"), "--window", "8", "--device", "cpu"})
                     .errors.contains("not tuned"));
        QCOMPARE(runCli({"tune", "--hint", "off"}).status, 0);
        QVERIFY(!hintsAfter(60));
        TuningCache().setHint(true);
        qputenv("REFRAIN_NO_TUNING_HINT", "1");
        QVERIFY(!hintsAfter(60));
        qunsetenv("REFRAIN_NO_TUNING_HINT");
        QVERIFY(hintsAfter(60));
        QVERIFY(!hintsAfter(60));
    }

    void refusesBadRequests() {
        for (const QStringList& flags : {QStringList{"--budget", "0"},
                                         {"--budget", "nan"},
                                         {"--kind", "furthest"},
                                         {"--family", "shuffle"},
                                         {"--pin", "none"},
                                         {"--list", "--reset"},
                                         {"--show", fixture("tuning/tunings-v1.json")},
                                         {fixture("numeric/window_4.txt"), "--window", "9999"}}) {
            const CliRun run = runCli(QStringList{"tune", "--device", "cpu"} + flags);
            QVERIFY2(run.status == 2, qPrintable(flags.join(' ') + ": " + run.errors));
        }
        QVERIFY(!QFile::exists(cacheFile()));
    }

    void readsVersionOneOfTheCache() {
        writeCache(readFile(fixture("tuning/tunings-v1.json")).toStdString());
        TuningCache().store(sweepWonBy(unusual(), 100));
        const auto list = TuningCache().read();
        QCOMPARE(list->entries.size(), 3U);
        QCOMPARE(list->unreadEntries.size(), 1U);
        QVERIFY(!list->hint);
        const Tuning expected{{"Example GPU", "sm_90", "0123abcd"},
                              {ProfileKind::Left, Metric::Plain, Precision::Single, {256}, 1024},
                              {"gpu-shuffle", 256},
                              true,
                              std::nullopt,
                              "2026-01-02T03:04:05Z"};
        QVERIFY(list->entries[1] == expected);
        QCOMPARE(*list->entries[0].gain, 1.25);
    }

    void readsVersionOneOfASweep() {
        const std::string text = readFile(fixture("tuning/sweep-v1.json")).toStdString();
        const Sweep sweep = parseSweep(text, "fixture");
        QCOMPARE(*gainOf(sweep.targets.at(0)), 1.25);
        QCOMPARE(sweep.hardware.size(), 3U);
        std::ostringstream again;
        writeSweep(again, sweep);
        QCOMPARE(QJsonDocument::fromJson(again.str().c_str()), QJsonDocument::fromJson(text.c_str()));

        for (const auto& [from, to] :
             {std::pair("\"version\": 1", "\"version\": 2"), std::pair("[0.002]", "[]"), std::pair("\"sieve\"", "7")}) {
            const QByteArray damaged = QByteArray(text.c_str()).replace(from, to);
            QVERIFY_THROWS_EXCEPTION(InputError, parseSweep(damaged.toStdString(), "damaged"));
        }
    }

    void shippedTuningsAreMeasuredAndFitTheirKernels() {
        QCOMPARE(shippedTunings().state, TuningList::State::Readable);
        QVERIFY(shippedTunings().unreadEntries.empty());
        for (const Tuning& entry : shippedTunings().entries) {
            QVERIFY2(entry.gain && !entry.pinned, "Only measured tunings are shipped.");
            // A build may leave variants out.
            if (const kernels::Variant* variant = kernels::findVariant(entry.configuration.variant)) {
                QVERIFY(variant->supports(entry.target.kind, entry.target.metric));
                QCOMPARE(std::ranges::count(variant->blockSizes, entry.configuration.blockSize), 1);
            }
        }
    }
};

QTEST_GUILESS_MAIN(TuningCacheTest)
#include "tst_tuning_cache.moc"

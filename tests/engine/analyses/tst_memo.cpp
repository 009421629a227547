// Steps that have been computed are not computed again, and change no result.
#include "engine/core/Errors.h"
#include "engine/export/ResultExport.h"
#include "engine/export/StudyReport.h"
#include "engine/study/Memo.h"
#include "tests/engine/analyses/Waves.h"
#include "tests/support/Suites.h"

#include <QTest>

#include <algorithm>
#include <future>
#include <latch>
#include <memory>
#include <sstream>
#include <stop_token>
#include <string>

namespace refrain::test {

class TestMemo : public QObject {
    Q_OBJECT

    /// The last digits of a profile depend on how its threads met, so there is only one.
    static inline const Task oneThread{.device = DeviceChoice::Cpu, .threads = 1};

    /// No profile fits into its memory, so a run that needs one fails.
    static inline const Task noProfiles{.device = DeviceChoice::Cpu, .job = {.memoryLimit = 1}};

    static Study studyOfTwoColumns() {
        auto table = std::make_shared<Table>(seriesOf(waves({1, 3}, 600)).table());
        std::vector<double> other = waves({1, 3}, 600, 2);
        std::fill_n(other.begin() + 800, 30, 0.5);
        table->columns.push_back({"other", ColumnRole::Numeric, std::move(other)});
        Study study;
        study.addSeries({.path = "/data/in.csv", .table = table});
        return study;
    }

    static std::string listOf(const Study& study, const std::string& id, const Settings& settings, const Task& task) {
        const SeriesDef& def = study.currentSeries().def;
        std::ostringstream out;
        writeResult(out, ExportFormat::Json, study.seriesOf(def),
                    *runAnalysis(study, recipeFor(study, def, id, settings), task));
        return out.str();
    }

private slots:
    void aListWithOtherSettingsIsThatOfAFreshRun_data() {
        QTest::addColumn<bool>("allColumns");
        for (const char* id : {"anomalies", "motifs"}) {
            QTest::addRow("%s", id) << false;
            QTest::addRow("%s of all columns", id) << true;
        }
    }

    void aListWithOtherSettingsIsThatOfAFreshRun() {
        QFETCH(bool, allColumns);
        const std::string id = QByteArray(QTest::currentDataTag()).split(' ').first().toStdString();
        const Study study = studyOfTwoColumns();
        Settings settings = with({{"window", 40}, {"top", 3}});
        settings.set("all-columns", allColumns);
        settings.set("any-length", id == "motifs");
        if (id == "motifs") { // The anomalies need no profile.
            QVERIFY_THROWS_EXCEPTION(InputError, listOf(study, id, settings, noProfiles));
        }
        listOf(study, id, settings, oneThread);

        const auto isAsFresh = [&](const Task& task) {
            return listOf(study, id, settings, task) == listOf(studyOfTwoColumns(), id, settings, oneThread);
        };
        for (const std::int64_t top : {45, 1}) {
            settings.set("top", top);
            QVERIFY(isAsFresh(noProfiles));
        }
        settings.set("window", std::int64_t{70});
        QVERIFY(isAsFresh(oneThread));
        settings.set("mask", std::vector<RowRange>{{500, 900}});
        QVERIFY(isAsFresh(oneThread));
    }

    void aReportRanksOnlyWhatItShowsAndNothingTwice() {
        Study study = studyOfTwoColumns();
        const SeriesDef def = study.currentSeries().def;
        study.adopt({def, std::nullopt, profileOf(study.seriesOf(def).values(), std::nullopt, 40, {}, onCpu)});
        study.open("anomalies");
        study.report.items = {{def, "motifs"}};
        updateAnomalyLists(study, noProfiles);
        QVERIFY(!study.result(def, "anomalies"));

        study.report.items.clear();
        listOf(Study(study), "anomalies", {}, onCpu); // As the window's own run, which the report's copy never saw end.
        updateAnomalyLists(study, noProfiles);
        QVERIFY(study.result(def, "anomalies"));
    }

    void aStepUnderWayIsWaitedForOrTakenOver() {
        const Series series = seriesOf({1, 2, 3});
        Memos memos;
        const Memo memo = memos.of("any", series, std::nullopt, {});
        for (const bool fails : {false, true}) {
            const std::string step = std::to_string(fails);
            std::latch begun(1);
            std::latch released(1);
            const auto first = std::async(std::launch::async, [&] {
                return memo.once(step, {}, [&] {
                    begun.count_down();
                    released.wait();
                    return fails ? throw Stopped() : 1;
                });
            });
            begun.wait();
            const auto again = [&](const std::stop_token& stop) { return memo.once(step, stop, [] { return 2; }); };
            const std::stop_source source;
            auto stopped = std::async(std::launch::async, again, source.get_token());
            auto waiting = std::async(std::launch::async, again, std::stop_token());
            source.request_stop();
            stopped.wait();
            released.count_down();
            QVERIFY_THROWS_EXCEPTION(Stopped, stopped.get());
            QCOMPARE(waiting.get(), fails ? 2 : 1);
            first.wait();
        }
        QVERIFY(memos.of("any", series, std::nullopt, {}).has("0"));
        QVERIFY(!memos.of("any", series.slice(0, 2), std::nullopt, {}).has("0"));
        QVERIFY(!memos.of("any", series, series, {}).has("0"));
        QVERIFY(!memos.of("any", seriesOf({1, 2, 3}), std::nullopt, {}).has("0"));
    }
};

const bool memoAdded = addSuite<TestMemo>();

} // namespace refrain::test

#include "tst_memo.moc"

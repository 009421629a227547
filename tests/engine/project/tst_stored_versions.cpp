// The projects that each release wrote. Beside each NAME-results.refrain lies what that release exported from it, with
// the lengths of the curves in place of their values.
#include "engine/analyses/forecast/Model.h"
#include "engine/export/ResultExport.h"
#include "engine/project/ProjectFile.h"
#include "tests/support/BruteForce.h"
#include "tests/support/Suites.h"
#include "tests/support/TestData.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

namespace refrain::test {

class TestStoredVersions : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    static std::filesystem::path fixture(int version, std::string_view ending) {
        return dataFolder() / "projects" / fmt::format("version-{}{}", version, ending);
    }

    /// As it opens, and as it opens again once it has been saved in the present format.
    [[nodiscard]] std::array<Study, 2> openedAndSavedAgain(const std::filesystem::path& path) const {
        const std::filesystem::path copy = std::filesystem::path(m_folder.path().toStdU16String()) / path.filename();
        const Study study = openStudy(path).study;
        saveStudy(copy, study);
        return {study, openStudy(copy).study};
    }

    static QJsonObject exported(const Study& study, const Result& result) {
        std::ostringstream out;
        writeResult(out, ExportFormat::Json, study.seriesOf(result.recipe.series), result, {.withCurves = true});
        QJsonObject document = QJsonDocument::fromJson(QByteArray::fromStdString(out.str())).object();
        if (document.contains("curves")) {
            QJsonObject curves = document["curves"].toObject();
            for (QJsonValueRef curve : curves) {
                curve = curve.toArray().size();
            }
            document["curves"] = curves;
        }
        return document;
    }

private slots:
    void eachVersionOpensWhole_data() {
        QTest::addColumn<int>("version");
        for (int version = 1; version <= static_cast<int>(latestProjectVersion); ++version) {
            QTest::addRow("version %d", version) << version;
        }
    }

    void eachVersionOpensWhole() {
        QFETCH(int, version);
        QVERIFY(!openStudy(fixture(version, ".refrain")).changed);
        for (const Study& study : openedAndSavedAgain(fixture(version, ".refrain"))) {
            const SeriesDef def = study.series.back().def;
            const Series series = study.seriesOf(def);
            QCOMPARE(series.name(), "load");
            QCOMPARE(notesOf(study, def).at(0), (ListedNote{{40, 52}, "Restart", "Planned."}));
            QCOMPARE(pickingIn(study.settingsOf(def)).mask.ranges, (std::vector<RowRange>{{0, 10}}));
            QCOMPARE(BruteForce(series.values(), std::nullopt, 12).faultIn(study.currentProfile(def)->profile), "");
            QVERIFY(study.result(def, "anomalies")->findings.at(0).detail().ends_with("as usual."));
            QCOMPARE(study.result(def, "regimes")->curves.at(0).values.size(), 139U);
            QCOMPARE(study.series.size(), std::min(version, 2));
            QCOMPARE(notesOf(study, def).size(), std::min(version, 2));
            for (const std::string_view id : {"anomalies", "regimes"}) {
                QVERIFY(study.result(def, id)->recipe == recipeFor(study, def, id));
                QVERIFY(!study.result(def, id)->scores);
            }
        }
    }

    void everyResultExportsAsItDid_data() { eachVersionOpensWhole_data(); }

    void everyResultExportsAsItDid() {
        QFETCH(int, version);
        QFile file(fixture(version, "-results.json"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QJsonObject expected = QJsonDocument::fromJson(file.readAll()).object();
        for (const Study& study : openedAndSavedAgain(fixture(version, "-results.refrain"))) {
            QCOMPARE(std::ssize(study.results), expected.size());
            for (const auto& result : study.results) {
                QCOMPARE(exported(study, *result), expected[result->recipe.analysis.c_str()].toObject());
            }
            const Result& forecast = *study.result(study.currentSeries().def, "forecast");
            QCOMPARE(modelFromBytes(std::get<std::string>(forecast.cells.at("model"))).horizons[0], 1);
            QVERIFY(std::isfinite(analysisNamed("forecast").pictures.progress(forecast).line.at(1).second));
        }
    }

    void version1CountsFromTheStartOfItsSeries() {
        const Study study = openStudy(fixture(1, "-results.refrain")).study;
        const SeriesDef& def = study.currentSeries().def;
        QCOMPARE(notesOf(study, def), (std::vector<ListedNote>{{{20, 30}, "n", "t"}}));
        QCOMPARE(study.annotations.at(0).rows, (RowRange{50, 60}));
        QVERIFY(pickingIn(study.settingsOf(def)) == (FindingOptions{7, true, {{{0, 15}}, 4, 0.5}, {{40, 50}}}));
        QCOMPARE(study.settingsOf(def).find<RowRange>(setting::normal), (RowRange{100, 180}));
        QCOMPARE(study.result(def, "compare")->recipe.other()->columnName, "a");
        QCOMPARE(study.opened("similar")->settings.find<RowRange>("like"), (RowRange{5, 25}));
    }
};

const bool storedVersionsAdded = addSuite<TestStoredVersions>();

} // namespace refrain::test

#include "tst_stored_versions.moc"

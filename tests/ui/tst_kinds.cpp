// Chooses each kind of profile in the real window, and compares what it holds, shows and exports with brute force.
#include "engine/export/ProfileExport.h"
#include "tests/support/DistanceMatrix.h"
#include "tests/support/Suites.h"
#include "tests/ui/WindowDriver.h"
#include "ui/bridge/BackgroundDelete.h"
#include "ui/charts/HeatMap.h"
#include "ui/charts/ProfilePlot.h"
#include "ui/charts/SeriesPlot.h"
#include "ui/charts/ShapePlot.h"
#include "ui/models/FindingsModel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QRandomGenerator>
#include <QSpinBox>
#include <QTableView>
#include <QTest>

#include <sstream>

using namespace refrain;
using namespace refrain::ui;
using namespace refrain::test;

namespace {

constexpr int kindsWindow = 24;
constexpr int sharedInA = 100;
constexpr int sharedInB = 420;

/// Two walks of noise. One window of "a" comes again in "b", moved and stretched.
QByteArray twoColumnsCsv(int rows) {
    QRandomGenerator random(11);
    std::vector<double> a{0};
    QByteArray text = "a,b\n";
    for (int row = 0; row < rows; ++row) {
        a.push_back(a.back() + random.generateDouble() - 0.5);
        const bool isShared = row >= sharedInB && row < sharedInB + kindsWindow;
        const double b = isShared ? 3 * a[row - sharedInB + sharedInA] + 1 : random.generateDouble();
        text += QByteArray::number(a[row], 'f', 6) + ',' + QByteArray::number(b, 'f', 6) + '\n';
    }
    return text;
}

struct Chooser : WindowDriver {
    Chooser() { give(Command::ProfileOptions); }

    [[nodiscard]] const ProfileData& profile() const { return *context.workspace.profile(); }
    [[nodiscard]] bool openColumns() { return open(write("two.csv", twoColumnsCsv(500))); }

    [[nodiscard]] bool compareWith(const QString& name) {
        choose("against", name);
        return settle() && settle(); // A quick run follows the reading.
    }

    [[nodiscard]] bool shows(const QString& plot, std::int64_t position) const {
        const Span visible = find<SeriesPlot>(plot).scale().positions;
        return find<SeriesPlot>(plot).isVisible() && visible.width() < 10 * kindsWindow &&
               visible.first <= static_cast<double>(position) &&
               static_cast<double>(position + kindsWindow - 1) <= visible.last;
    }

    [[nodiscard]] QString cell(const QString& table, int row, int column) const {
        return find<QTableView>(table).model()->index(row, column).data().toString();
    }
};

} // namespace

class TestKinds : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { finishBackgroundDeletes(); }

    void theOptionsStayOutOfTheWayUntilWanted() {
        WindowDriver app;
        QVERIFY(app.open(app.write("walk.csv", walkCsv(500))) && app.run(32));
        for (const char* name : {"profileBar", "otherPlot", "summaryMap"}) {
            QVERIFY2(!app.find<QWidget>(name).isVisible(), name);
        }
        app.give(Command::ProfileOptions);
        QVERIFY(app.find<QWidget>("kind").isVisible());
    }

    void everyKindMatchesBruteForceAndExports_data() {
        QTest::addColumn<QString>("against");
        QTest::addColumn<bool>("plain");
        QTest::newRow("self") << "Itself" << false;
        QTest::newRow("self, plain") << "Itself" << true;
        QTest::newRow("two columns") << "b" << false;
        QTest::newRow("two columns, plain") << "b" << true;
    }

    void everyKindMatchesBruteForceAndExports() {
        QFETCH(QString, against);
        QFETCH(bool, plain);
        Chooser app;
        QVERIFY(app.openColumns() && app.compareWith(against));
        app.choose("metric", plain ? "By plain values" : "By shape");
        app.find<QSpinBox>("grid").setValue(20);
        const Series a = app.context.workspace.series()->series;
        const Series b(app.context.workspace.series()->table, against == u"b" ? 1 : 0);
        const Metric metric = plain ? Metric::Plain : Metric::Normalised;
        const DistanceMatrix truth(a.values(), against == u"b" ? std::optional(b.values()) : std::nullopt, kindsWindow,
                                   metric);

        for (int item = 0; item < (plain ? 5 : std::ssize(kernels::allProfileKinds)); ++item) {
            app.find<QComboBox>("kind").setCurrentIndex(item);
            QVERIFY(app.run(kindsWindow));
            const ProfileResult& result = app.profile().result;
            const ProfileSpec spec{kernels::allProfileKinds.at(item), metric, 3, std::nullopt, 20, 20};
            QVERIFY(result.spec == spec && app.messages().isEmpty());
            QCOMPARE(QString::fromStdString(truth.faultIn(result.profile, spec, Precision::Double)), "");

            // Pointing and selecting must hold for every shape of result.
            app.context.workspace.setCursor(300);
            for (const FindingKind kind : {FindingKind::Repeat, FindingKind::Anomaly}) {
                app.context.workspace.select(Selection{kind, 0});
                QCOMPARE(app.context.workspace.highlight().has_value(),
                         kind == FindingKind::Repeat ? hasMotifs(spec) : hasDiscords(spec));
                QVERIFY(!app.window.grab().isNull());
            }
            const QString path = app.pathOf(QString::number(item) + ".csv");
            QVERIFY(app.answerFileDialog(Command::ExportProfile, path));
            std::ostringstream expected;
            writeProfile(expected, ExportFormat::Csv, a, b, result);
            QCOMPARE(contentsOf(path).toStdString(), expected.str());
        }
    }

    void aThresholdKeepsOnlyCloseNeighbours() {
        Chooser app;
        QVERIFY(app.openColumns());
        app.choose("kind", "k nearest");
        app.find<QSpinBox>("neighbours").setValue(4);
        app.find<QCheckBox>("useThreshold").click();
        app.find<QDoubleSpinBox>("threshold").setValue(0.8);
        QVERIFY(app.run(kindsWindow));
        const ProfileData& shown = app.profile();
        const DistanceMatrix truth(app.context.workspace.series()->series.values(), std::nullopt, kindsWindow,
                                   Metric::Normalised);
        const ProfileSpec spec{ProfileKind::KNearest, Metric::Normalised, 4, 0.8};
        QCOMPARE(QString::fromStdString(truth.faultIn(shown.result.profile, spec, Precision::Double)), "");
        for (std::int64_t i = 0; i < shown.pyramid.size(); ++i) {
            QVERIFY(shown.pyramid.values()[i] == shown.result.profile.distance[4 * i]);
            QVERIFY(shown.furthest.values()[i] == shown.result.profile.distance[4 * i + 3]);
        }
        QVERIFY(!app.context.actions[Command::ExportAnomalies]->isEnabled());
    }

    void correlationNeedsNoNewRun() {
        Chooser app;
        QVERIFY(app.openColumns() && app.run(kindsWindow));
        const auto before = app.context.workspace.profile();
        app.choose("readout", "As correlation");
        QVERIFY(app.settle());
        QCOMPARE(&app.profile().result, &before->result);
        const auto pearson = [](double distance) { return 1 - distance * distance / (2 * kindsWindow); };
        QCOMPARE(app.profile().pyramid.values()[7], pearson(before->pyramid.values()[7]));
        QCOMPARE(app.cell("motifs", 0, FindingsModel::Value), QString::number(pearson(app.motifs()[0].value), 'f', 4));
        QVERIFY(app.answerFileDialog(Command::ExportProfile, app.pathOf("out.csv")));
        QVERIFY(contentsOf(app.pathOf("out.csv")).split('\n')[0].contains("correlation"));
    }

    void aChangeAfterASlowRunWaitsForRun() {
        Chooser app;
        app.context.runner.setProfileFunction([](const auto&... arguments) {
            ProfileResult result = computeProfile(arguments...);
            result.seconds = result.spec.kind == ProfileKind::Nearest ? 0.1 : 30;
            return result;
        });
        QVERIFY(app.openColumns() && app.run(kindsWindow));
        app.choose("kind", "Left (earlier only)");
        QVERIFY(app.settle() && app.profile().result.spec.kind == ProfileKind::Left);
        app.choose("kind", "Right (later only)");
        QVERIFY(app.settle() && app.profile().result.spec.kind == ProfileKind::Left);
        QVERIFY(app.labelText("activity").endsWith("Press Run."));
    }

    void singlePrecisionIsLabelledEverywhere() {
        Chooser app;
        app.choose("precision", "Approximate");
        QVERIFY(app.openColumns() && app.run(kindsWindow));
        app.context.workspace.setCursor(50);
        QCOMPARE(app.find<ProfilePlot>().heading().badge, "Approximate");
        QVERIFY(app.labelText("activity").startsWith("Approximate"));
        QVERIFY(app.labelText("readoutDistance").startsWith(u'≈'));
        QVERIFY(app.cell("anomalies", 0, FindingsModel::Value).startsWith(u'≈'));
        QCOMPARE(app.labelText("motifsNote"), "approximate");
        QVERIFY(app.answerFileDialog(Command::ExportMotifs, app.pathOf("out.csv")));
        QVERIFY(contentsOf(app.pathOf("out.csv")).contains("approximate"));
        app.choose("kind", "Summary heat map");
        QVERIFY(app.run(kindsWindow));
        QCOMPARE(app.find<HeatMap>("summaryMap").heading().badge, "Approximate");
    }

    void aDraftIsLabelledEverywhereAndOpensAgain() {
        Chooser app;
        app.choose("precision", "Draft");
        QVERIFY(app.openColumns() && app.run(kindsWindow));
        const Profile draft = app.profile().result.profile;
        QVERIFY(app.answerFileDialog(Command::SaveProjectAs, app.pathOf("draft.refrain")));
        app.give(Command::Close);
        app.choose("precision", "Exact");
        QVERIFY(app.open(app.pathOf("draft.refrain")));
        QVERIFY(app.profile().result.profile.index == draft.index);
        QCOMPARE(app.find<ProfilePlot>().heading().badge, "Draft");
        QVERIFY(app.labelText("activity").startsWith("Draft profile"));
        QCOMPARE(app.labelText("motifsNote"), "draft");
        QCOMPARE(app.labelText("anomaliesNote"), "draft");
        app.give(Command::ExportProfile);
        QVERIFY(app.find<QFileDialog>().selectedFiles().first().endsWith("two-profile-draft.csv"));
        QVERIFY(app.answerFileDialog(app.pathOf("out.json")) &&
                contentsOf(app.pathOf("out.json")).contains("\"draft\""));
        QVERIFY(app.saveReport(app.pathOf("report.html")));
        QCOMPARE(contentsOf(app.pathOf("report.html")).count("from a draft profile"), 2);

        app.choose("kind", "Sum of correlations"); // It has no draft.
        QVERIFY(app.run(kindsWindow));
        QCOMPARE(app.find<ProfilePlot>().heading().badge, "");
    }

    void aSecondFileShowsItsMatchesInAPlotOfItsOwn() {
        Chooser app;
        const QString second = app.write("long.csv", twoColumnsCsv(500));
        QVERIFY(app.open(app.write("short.csv", twoColumnsCsv(200))));
        QVERIFY(app.answerFileDialog(Command::OpenReference, second));
        QVERIFY(app.compareWith("long.csv: b") && app.run(kindsWindow));
        app.clickRow("motifs", 0);
        QCOMPARE(app.motifs()[0].starts(), (std::vector<std::int64_t>{sharedInA, sharedInB}));
        QVERIFY(app.shows("seriesPlot", sharedInA) && app.shows("otherPlot", sharedInB));
        QCOMPARE(app.find<ShapePlot>().shapeCount(), 2);
        QVERIFY(app.answerFileDialog(Command::ExportMotifs, app.pathOf("matches.csv")));
        QVERIFY(contentsOf(app.pathOf("matches.csv")).contains(QByteArray::number(sharedInB)));

        // A file that cannot be read leaves the choice as it was, and another first series drops it.
        QVERIFY(app.answerFileDialog(Command::OpenReference, app.write("empty.csv", "")));
        QCOMPARE(app.messages().size(), 1);
        QCOMPARE(app.find<QComboBox>("against").currentText(), "long.csv: b");
        QVERIFY(app.open(second) && app.run(kindsWindow));
        QVERIFY(app.profile().result.selfJoin && !app.find<SeriesPlot>("otherPlot").isVisible());
    }

    void aClickOnTheSummaryJumpsToBothStretches() {
        Chooser app;
        QVERIFY(app.openColumns() && app.compareWith("b"));
        app.choose("kind", "Summary heat map");
        app.find<QSpinBox>("grid").setValue(10);
        QVERIFY(app.run(kindsWindow));
        auto& map = app.find<HeatMap>("summaryMap");
        const int windows = 500 - kindsWindow + 1;
        const QPoint cell(sharedInB * 10 / windows, sharedInA * 10 / windows);
        QVERIFY(map.isVisible() && qGray(map.content().cells.pixel(cell)) > qGray(map.content().cells.pixel(0, 0)));
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.cellRect(cell).center().toPoint());
        QVERIFY(app.shows("seriesPlot", sharedInA) && app.shows("otherPlot", sharedInB));
        QCOMPARE(app.context.workspace.highlight()->match, sharedInB);
        QVERIFY(app.answerFileDialog(Command::ExportSummaryPlot, app.pathOf("map.png")));
        QCOMPARE(QImage(app.pathOf("map.png")).size(), 2 * map.size());
    }
};

const bool kindsAdded = addSuite<TestKinds>();

#include "tst_kinds.moc"

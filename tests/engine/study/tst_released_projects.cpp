// Projects through the functions of 0.1.
#include "engine/io/ReadTable.h"
#include "engine/project/OpenProject.h"
#include "engine/project/Report.h"
#include "tests/support/BruteForce.h"
#include "tests/support/Suites.h"
#include "tests/support/TestData.h"

#include <QTemporaryDir>
#include <QTest>

#include <fstream>
#include <sstream>

namespace refrain::test {

class TestReleasedProjects : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;

    [[nodiscard]] std::filesystem::path at(const char* name) const { return m_folder->filePath(name).toStdU16String(); }

    static void put(const std::filesystem::path& path, const std::string& bytes) {
        std::filesystem::create_directories(path.parent_path());
        std::ofstream(path, std::ios::binary) << bytes;
    }

    static std::string bytesOf(const Project& project, const std::filesystem::path& path) {
        std::ostringstream out;
        writeProject(out, project, path);
        return out.str();
    }

    /// Reads differently without its import options.
    static std::string sampleText(int changedRow = -1) {
        std::string text = "a;<b>\n";
        for (int row = 0; row < 300; ++row) {
            text += std::to_string(row * row % 17) + ';' +
                    std::to_string(row == 50 ? 77 : row * row * row % 31 + (row == changedRow ? 1 : 0)) + '\n';
        }
        return text;
    }

    Project saveSample() {
        put(at("work/data/in.csv"), sampleText());
        const DataSource source = DataSource::fromPath(at("work/data/in.csv"));
        ImportOptions options;
        options.fillValues = {77};
        const Series series(std::make_shared<const Table>(importTable(source, options).table), 1);
        Project project;
        project.source = describeSource(series, &source, options);
        project.window = 10;
        project.annotations.notes = {{{20, 30}, "<script>", "caf\xC3\xA9"}};
        project.annotations.picking.mask = {{{0, 15}}, 4, 0.5};
        project.profile = std::make_shared<const ProfileResult>(runJoin(series.values(), std::nullopt, 10, {}, onCpu));
        for (const QuestionKind kind :
             {QuestionKind::Windows, QuestionKind::Channels, QuestionKind::Forecast, QuestionKind::Anomalies}) {
            project.answers.push_back(std::make_shared<const Answer>(ask({series}, {kind, 10}, onCpu)));
        }
        put(at("work/p.refrain"), bytesOf(project, at("work/p.refrain")));
        return project;
    }

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void reopensWhole() {
        const Project saved = saveSample();
        const OpenedProject opened = openProject(at("work/p.refrain"));
        QVERIFY(opened.notices.empty() && !opened.changed);
        QVERIFY(std::isnan(opened.series().values()[50]));
        QVERIFY(opened.project.annotations == saved.annotations);
        QCOMPARE(opened.project.profile->profile.distance, saved.profile->profile.distance);
        QCOMPARE(modelFromBytes(opened.project.answers[2]->model).horizons[0], 1);
        QVERIFY(bytesOf(opened.project, at("work/p.refrain")) == bytesOf(saved, at("work/p.refrain")));
    }

    void findsDataThatMoved() {
        saveSample();
        std::filesystem::rename(at("work"), at("moved"));
        const OpenedProject together = openProject(at("moved/p.refrain"));
        QVERIFY(together.project.profile && together.notices.at(0).find("has moved") != std::string::npos);
        std::filesystem::rename(at("moved/data/in.csv"), at("other.csv"));
        QVERIFY_THROWS_EXCEPTION(SourceNotFound, openProject(at("moved/p.refrain")));
        QVERIFY(openProject(at("moved/p.refrain"), at("other.csv")).project.profile);
    }

    void changedDataKeepsOnlyTheNotes() {
        const Project saved = saveSample();
        put(at("work/data/in.csv"), sampleText() + "\n");
        QVERIFY(!openProject(at("work/p.refrain")).changed);
        for (const std::string& text : {sampleText(200), std::string("<b>\n1\n5\n2\n")}) {
            put(at("work/data/in.csv"), text);
            const OpenedProject opened = openProject(at("work/p.refrain"));
            QVERIFY(opened.changed && !opened.project.profile && opened.project.answers.empty());
            QVERIFY(opened.project.annotations == saved.annotations);
            QCOMPARE(opened.series().name(), "<b>");
        }
    }

    void refusesWhatIsDamagedOrLater() {
        Project project = saveSample();
        const std::string bytes = bytesOf(project, at("work/p.refrain"));
        project.source.rows = {0, 100};
        const auto flipped = [&](std::size_t place) {
            return std::string(bytes).replace(place, 1, 1, static_cast<char>(bytes[place] ^ 2));
        };
        for (const std::string& bad : {std::string(), bytes.substr(0, 10), bytes.substr(0, 5000), flipped(9),
                                       flipped(4000), bytesOf(project, at("work/p.refrain"))}) {
            put(at("work/bad.refrain"), bad);
            QVERIFY_THROWS_EXCEPTION(InputError, openProject(at("work/bad.refrain")));
        }
    }

    void theReportIsSelfContainedAndEscapesTheUsersWords() {
        saveSample();
        const OpenedProject opened = openProject(at("work/p.refrain"));
        std::ostringstream out;
        writeReport(out, opened.project, opened.series());
        const QString page = QString::fromStdString(out.str());
        for (const char* part : {"&#60;script&#62;", "in.csv: &#60;b&#62;", "café", "<h2>Forecast",
                                 "<h2>Several channels", "<b>M1", "<svg"}) {
            QVERIFY2(page.contains(QString::fromUtf8(part)), part);
        }
        for (const char* part : {"<script", "src=", "href=", "nan", "url("}) {
            QVERIFY2(!page.contains(part), part);
        }
    }

    void version1StillOpens() {
        const OpenedProject opened = openProject(dataFolder() / "projects" / "version-1.refrain");
        const Project& project = opened.project;
        QCOMPARE(opened.series().name(), "load");
        QCOMPARE(project.annotations.notes, (std::vector<Note>{{{40, 52}, "Restart", "Planned."}}));
        QCOMPARE(project.annotations.picking.mask.ranges, (std::vector<RowRange>{{0, 10}}));
        QVERIFY(project.profile);
        QCOMPARE(BruteForce(opened.series().values(), std::nullopt, 12).faultIn(project.profile->profile), "");
        QCOMPARE(project.answers.size(), 2U);
        QCOMPARE(project.answers[0]->question.kind, QuestionKind::Anomalies);
        QVERIFY(project.answers[0]->entries.at(0).detail.ends_with("as usual."));
        QCOMPARE(project.answers[1]->curves.at(0).values.size(), 139U);
    }
};

const bool projectsAdded = addSuite<TestReleasedProjects>();

} // namespace refrain::test

#include "tst_released_projects.moc"

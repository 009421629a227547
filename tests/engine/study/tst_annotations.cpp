// A note stays on its stretch, whatever happens to the file or to how it is read.
#include "tests/engine/study/Studies.h"

#include <QTest>

namespace refrain::test {

class TestAnnotations : public QObject {
    Q_OBJECT

    static constexpr RowRange noted{100, 130};

    /// Where the note is once the file reads as `after`. It must come back with the old data.
    static std::optional<RowRange> rowsAfter(const std::string& before, const std::string& after,
                                             const ImportOptions& options = {}) {
        Study study = studyOfText(before);
        note(study, noted, "n");
        const Source original = study.sources[0];
        study.replaceSource(original.id, sourceAt(original.path, after, options));
        const ListedNote listed = notesOf(study, study.currentSeries().def).at(0);
        study.replaceSource(original.id, original);
        if (study.annotations.at(0).rows != noted) {
            throw std::logic_error("The note did not come back.");
        }
        return listed.outside.empty() ? std::optional(listed.rows) : std::nullopt;
    }

private slots:
    void followsAFileThatChanges_data() {
        QTest::addColumn<bool>("timed");
        QTest::newRow("with times") << true;
        QTest::newRow("without") << false;
    }

    void followsAFileThatChanges() {
        QFETCH(bool, timed);
        const std::string before = readings({10, 210}, timed);
        QCOMPARE(rowsAfter(before, readings({10, 260}, timed)), noted);
        QCOMPARE(rowsAfter(before, readings({50, 260}, timed)), (RowRange{60, 90}));
        QCOMPARE(rowsAfter(before, readings({0, 210}, timed)), (RowRange{110, 140}));
        QCOMPARE(rowsAfter(before, readings({10, 120}, timed)), (RowRange{100, 110}));
        QCOMPARE(rowsAfter(before, readings({10, 90}, timed)), std::nullopt);
    }

    void isNotPutOnOtherRowsWhenItsOwnHaveRolledOff() {
        QCOMPARE(rowsAfter(readings({0, 200}), readings({140, 280})), std::nullopt);
    }

    void followsTheImportOptions() {
        const std::string text = readings({0, 200});
        const auto readWith = [&](const std::function<void(ImportOptions&)>& choose) {
            ImportOptions options;
            choose(options);
            return rowsAfter(text, text, options);
        };
        QCOMPARE(readWith([](ImportOptions& it) { it.gaps.handling = GapHandling::Break; }), (RowRange{101, 131}));
        QCOMPARE(readWith([](ImportOptions& it) { it.gaps.handling = GapHandling::Fill; }), (RowRange{105, 135}));
        QCOMPARE(readWith([](ImportOptions& it) { it.gaps = {GapHandling::Fill, 20, 1800}; }), (RowRange{210, 269}));
        QCOMPARE(readWith([](ImportOptions& it) { it.dayOrder = DayOrder::MonthFirst; }), noted);
        QCOMPARE(readWith([](ImportOptions& it) { it.timeColumns.emplace(); }), noted);
        QCOMPARE(readWith([](ImportOptions& it) { it.unitRows = 4; }), (RowRange{96, 126}));
        QCOMPARE(readWith([](ImportOptions& it) { it.textColumns = {"a"}; }), noted);
    }

    void holdsForEveryColumnAndCountsFromARangeOfRows() {
        Study study = studyOfText(readings({0, 200}));
        note(study, noted, "in");
        note(study, {0, 10}, "before");
        annotate(study, study.currentSeries().def, AnnotationKind::Mask, {40, 60});
        const SeriesDef part = study.select({study.sources[0].id, 2, "b", RowRange{50, 150}}).def;
        QCOMPARE(
            notesOf(study, part),
            (std::vector<ListedNote>{{{50, 80}, "in", ""}, {{0, 10}, "before", "", "in.csv", "2024-02-01T00:00:00"}}));
        QCOMPARE(pickingIn(study.settingsOf(part)).mask.ranges, (std::vector<RowRange>{{0, 10}}));
        note(study, {50, 80}, "changed");
        QCOMPARE(noteLabels(study), "changed before");
        note(study, {50, 80}, "");
        QCOMPARE(noteLabels(study), "before");
    }

    void aSeriesFollowsItsColumnsName() {
        Study study = studyOfText("a,b\n1.5,2.5\n7.5,4.5\n3.5,1.5\n");
        study.replaceSource(study.sources[0].id,
                            sourceAt("/data/in.csv", "b,c,a\n2.5,0.5,1.5\n4.5,9.5,7.5\n1.5,0.5,3.5\n"));
        QCOMPARE(study.seriesOf(study.currentSeries().def).values()[1], 7.5);
    }
};

const bool annotationsAdded = addSuite<TestAnnotations>();

} // namespace refrain::test

#include "tst_annotations.moc"

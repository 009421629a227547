// Undo, and the merging of what two programs did.
#include "engine/core/Errors.h"
#include "engine/study/StudyHistory.h"
#include "engine/study/StudyMerge.h"
#include "tests/engine/study/Studies.h"

#include <QTest>

#include <functional>

namespace refrain::test {

class TestStudyChanges : public QObject {
    Q_OBJECT

    static Study noted() {
        Study study = studyOfText(readings({0, 200}));
        note(study, {10, 20}, "a");
        note(study, {30, 40}, "b");
        return study;
    }

private slots:
    void bothSidesKeepTheirAdditionsAndRemovals() {
        const Study base = noted();
        Study mine = base;
        Study theirs = base;
        note(mine, {10, 20}, "");
        note(mine, {50, 60}, "c");
        note(theirs, {30, 40}, "");
        note(theirs, {70, 80}, "d");
        QCOMPARE(noteLabels(mergeStudies(base, mine, theirs)), "c d");
        QCOMPARE(noteLabels(mergeStudies(base, mine, theirs, TheirRemovals::Ignore)), "b c d");
        QCOMPARE(noteLabels(mergeStudies({}, mine, theirs)), "a b c d");
    }

    void aNoteThatBothChangedKeepsBothVersions() {
        const Study base = noted();
        Study mine = base;
        Study theirs = base;
        note(mine, {10, 20}, "mine");
        note(theirs, {10, 20}, "theirs");
        Study merged = mergeStudies(base, mine, theirs);
        QCOMPARE(noteLabels(merged), "mine theirs b");
        note(merged, {10, 20}, "");
        QCOMPARE(noteLabels(merged), "theirs b");
    }

    void studiesThatWereMadeApartShareTheirFiles() {
        Study theirs = noted();
        theirs.addSeries(sourceAt("/data/other.csv", readings({0, 50})));
        note(theirs, {1, 5}, "other");
        const Study merged = mergeStudies({}, studyOfText(readings({5, 200})), theirs);
        QCOMPARE(merged.sources.size(), 2U);
        QCOMPARE(merged.series.size(), 2U);
        QCOMPARE(noteLabels(merged), "a b other");
        QCOMPARE(notesOf(merged, merged.currentSeries().def)[0].rows, (RowRange{5, 15}));
    }

    void twoFilesWithOneIdStayApart() {
        Study theirs = noted();
        Study mine = studyOfText(readings({0, 50}), "/data/other.csv");
        mine.sources[0].id = mine.series[0].def.source = theirs.sources[0].id;
        const Study merged = mergeStudies({}, mine, theirs);
        QCOMPARE(merged.sources.size(), 2U);
        QCOMPARE(notesOf(merged, merged.currentSeries().def).at(0).outside, "in.csv");
    }

    void aProjectThatWasReplacedByAnotherRemovesNothing() {
        const Study mine = noted();
        QCOMPARE(noteLabels(mergeStudies(mine, mine, studyOfText(readings({0, 50}), "/data/other.csv"))), "a b");
    }

    void eachSettingGoesToWhoeverChangedIt() {
        const Study base = noted();
        const SeriesDef& def = base.currentSeries().def;
        Study mine = base;
        Study theirs = base;
        mine.applySettings(def, with({{"window", 10}}));
        theirs.applySettings(def, with({{"window", 20}, {"top", 9}}));
        QVERIFY(mergeStudies(base, mine, theirs).entry(def).settings == with({{"window", 10}, {"top", 9}}));
    }

    void undoKeepsResultsAsFarAsTheirDataStays() {
        StudyHistory history(noted());
        const SeriesDef def = history.study().currentSeries().def;
        const std::function<void(Study&)> compute = [&](Study& study) {
            study.keep(runAnalysis(study, recipeFor(study, def, "chain"), onCpu));
        };
        QVERIFY(!history.change("nothing", [](Study&) {}) && !history.undoName());
        QVERIFY_THROWS_EXCEPTION(InputError, history.change("bad", [](Study& study) { note(study, {0, 999}, "x"); }));
        history.change("the note", [](Study& study) { note(study, {50, 60}, "c"); });
        history.amend(compute);
        history.undo();
        QVERIFY(noteLabels(history.study()) == "a b" && history.study().result(def, "chain"));
        QCOMPARE(history.redoName(), "the note");

        history.change("reading", [&](Study& study) {
            study.replaceSource(def.source, sourceAt("/data/in.csv", readings({0, 90})));
        });
        QVERIFY(!history.redoName() && history.study().results.empty());
        history.amend(compute);
        history.undo();
        QVERIFY(history.study().results.empty() && history.study().seriesOf(def).size() == 200);
    }
};

const bool studyChangesAdded = addSuite<TestStudyChanges>();

} // namespace refrain::test

#include "tst_study_changes.moc"

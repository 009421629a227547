#include "tests/engine/analyses/Waves.h"

#include <QTest>

#include <algorithm>
#include <cmath>

namespace refrain::test {

class TestRegimes : public QObject {
    Q_OBJECT

private slots:
    void proposesAsManyRegimesAsThereAre() {
        Positions found = run("regimes", waves({1, 5, 2}, 2000), with({{"window", 40}})).positions();
        std::ranges::sort(found);
        QCOMPARE(found.size(), 2U);
        QVERIFY(std::abs(found[0] - 2000) <= 40 && std::abs(found[1] - 4000) <= 40);
        for (const Shape shape :
             {Shape::Walk, Shape::Noise, Shape::NoisySine, Shape::CleanSine, Shape::Repeats, Shape::Ramp}) {
            QCOMPARE(run("regimes", SeriesMaker(3).make(shape, 6000), with({{"window", 40}})).positions(), Positions());
        }
        QCOMPARE(run("regimes", waves({1}, 6000), with({{"window", 40}, {"regimes", 4}})).findings.size(), 3U);
        const Settings fluss = with({{"window", 40}, {"regimes", 2}, {"method", std::string("fluss")}});
        QCOMPARE(run("regimes", waves({1}, 300), fluss).notices.size(), 1U);
        QCOMPARE(run("regimes", waves({1}, 300), with({{"window", 40}, {"regimes", 90}})).notices.size(), 1U);
    }
};

const bool regimesAdded = addSuite<TestRegimes>();

} // namespace refrain::test

#include "tst_regimes.moc"

#include "engine/core/Errors.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/profile/search/FftScan.h"
#include "engine/profile/search/Matches.h"
#include "tests/support/AwkwardSeries.h"
#include "tests/support/BruteForce.h"
#include "tests/support/Suites.h"

#include <QTest>

#include <algorithm>
#include <cmath>

namespace refrain::test {

class TestFftScan : public QObject {
    Q_OBJECT

    static bool isExact(double found, std::span<const double> a, std::span<const double> b, Metric metric) {
        if (metric == Metric::Normalised) {
            const double expected = BruteForce(a, b, std::ssize(a)).distance(0, 0);
            return found == expected || std::abs(found - expected) < exactTolerance;
        }
        long double squares = 0;
        for (std::size_t t = 0; t < a.size(); ++t) {
            const long double gap = static_cast<long double>(a[t]) - b[t];
            squares += gap * gap;
        }
        const double expected = std::isfinite(squares) ? static_cast<double>(std::sqrt(squares)) : infinity;
        return found == expected || std::abs(found - expected) <= 1e-6 * expected;
    }

private slots:
    void matchesBruteForce() {
        for (int seed = 0; seed < 80; ++seed) {
            SeriesMaker maker(seed);
            const Metric metric = seed % 2 == 0 ? Metric::Normalised : Metric::Plain;
            const std::int64_t window = maker.between(0, 40) + (metric == Metric::Plain ? 384 : 160);
            QVERIFY(FftScan::suits(window, metric));
            const std::vector<double> values = maker.anything(maker.between(window, 4500), window);
            const std::vector<double> other = maker.anything(2 * window, window);
            DistanceProfile profile(values, window, metric, onCpu);
            std::vector<double> distances;
            // The first scan keeps nothing, the second keeps the series' spectra, and the third uses them.
            for (const auto pattern : {profile.windowAt(maker.between(0, profile.windows() - 1)),
                                       std::span(other).first(window), profile.windowAt(0)}) {
                profile.scan(pattern, distances);
                for (std::int64_t j = 0; j < profile.windows(); ++j) {
                    QVERIFY2(isExact(distances[j], pattern, profile.windowAt(j), metric),
                             qPrintable(QString("seed %1, window %2").arg(seed).arg(j)));
                }
            }
        }
    }

    void measuresFewWindowsDirectly_data() {
        QTest::addColumn<std::vector<double>>("values");
        const auto add = [](const char* name, const auto& valueAt) {
            std::vector<double> values(100'000);
            for (std::size_t row = 0; row < values.size(); ++row) {
                values[row] = valueAt(static_cast<double>(row));
            }
            QTest::newRow(name) << values;
        };
        SeriesMaker maker(1);
        add("offset", [&](double) { return 1e12 + maker.noise(); });
        add("spikes",
            [&](double row) { return std::fmod(row, 17'001) == 9000 ? std::pow(10, row / 500) : maker.noise(); });
        add("steps", [&](double row) { return 1e9 * std::floor(row / 23'000) + maker.noise(); });
        add("gaps", [&](double row) { return std::fmod(row, 20'000) > 19'000 ? NAN : maker.noise(); });
        add("stuck", [&](double row) { return row > 30'000 && row < 70'000 ? 0.1 : maker.noise(); });
        add("stuck pattern", [&](double row) { return row < 70'000 ? 0.1 : maker.noise(); });
        add("repeats", [](double row) { return std::sin(std::fmod(row, 7)); });
        add("ramp", [](double row) { return row; });
    }

    void measuresFewWindowsDirectly() {
        QFETCH(std::vector<double>, values);
        constexpr std::int64_t window = 5000;
        const auto windowAt = [&](std::size_t at) { return std::span<const double>(values).subspan(at, window); };
        kernels::cpu::ThreadPool pool(2);
        std::vector<double> distances(values.size() - window + 1);
        for (const Metric metric : {Metric::Normalised, Metric::Plain}) {
            const std::int64_t measured = FftScan(values, window, metric, pool, {}).scan(windowAt(0), distances);
            QVERIFY2(measured < 100, qPrintable(QString::number(measured)));
            QCOMPARE(distances[0], 0.0);
            for (std::size_t j = 0; j < distances.size(); j += 503) {
                QVERIFY2(isExact(distances[j], windowAt(0), windowAt(j), metric), qPrintable(QString::number(j)));
            }
        }
    }

    /// Each repeat is all but the same as the one before, and the last is not the same as the first.
    void repeatsThatDriftAreMeasuredAgain() {
        constexpr std::int64_t window = 400;
        std::vector<double> values(4000);
        for (std::size_t row = 0; row < values.size(); ++row) {
            values[row] = static_cast<double>(row % 3) + (row % 3 == 1 ? 1e-9 * static_cast<double>(row) : 0);
        }
        for (const Metric metric : {Metric::Normalised, Metric::Plain}) {
            DistanceProfile profile(values, window, metric, onCpu);
            std::vector<double> distances;
            profile.scan(profile.windowAt(0), distances);
            for (std::int64_t j = 0; j < profile.windows(); ++j) {
                QVERIFY(isExact(distances[j], profile.windowAt(0), profile.windowAt(j), metric));
            }
        }
    }

    void stops() {
        const std::vector<double> values = SeriesMaker(1).make(Shape::Walk, 5000);
        std::stop_source stop;
        stop.request_stop();
        DistanceProfile profile(values, 500, Metric::Normalised, {.stop = stop.get_token()});
        std::vector<double> distances;
        QVERIFY_THROWS_EXCEPTION(Stopped, profile.scan(profile.windowAt(0), distances));
    }

    void matchesAreTheNearestThatDoNotOverlap() {
        for (int seed = 0; seed < 18; ++seed) {
            SeriesMaker maker(seed);
            const std::int64_t window = maker.between(3, 150);
            const std::vector<double> values = maker.make(static_cast<Shape>(seed % shapeCount), 3000);
            const Matches matches =
                findMatches({values}, {std::span(values).first(window)}, {.metric = Metric::Plain}, onCpu);
            std::vector<double> left = matches.distances;
            for (const Match& match : matches.found) {
                QCOMPARE(match.position, std::ranges::min_element(left) - left.begin());
                for (std::int64_t j = 0; j < std::ssize(left); ++j) {
                    left[j] = std::abs(j - match.position) < window - window / 4 ? infinity : left[j];
                }
            }
            QCOMPARE(std::ranges::min(left), infinity);
        }
    }
};

const bool fftScanAdded = addSuite<TestFftScan>();

} // namespace refrain::test

#include "tst_fft_scan.moc"

// The nearest matches behind the anomaly score, against brute force.
#include "engine/analyses/anomalies/Matcher.h"
#include "kernels/nearest/NearestSketch.h"
#include "tests/support/Planted.h"
#include "tests/support/Suites.h"

#include <QTest>

#include <algorithm>
#include <cmath>

namespace refrain::test {

class TestMatching : public QObject {
    Q_OBJECT

    using Sketch = kernels::nearest::Sketch;

    static Sketch randomSketch(int points, std::int32_t start, Random& random) {
        Sketch sketch{.size = static_cast<float>(random.uniform() * 3),
                      .level = static_cast<float>(random.gaussian()),
                      .start = start};
        const std::span shape = std::span(sketch.shape).first(points);
        std::ranges::generate(shape, [&] { return static_cast<float>(random.gaussian()); });
        const float mean = std::reduce(shape.begin(), shape.end()) / static_cast<float>(points);
        std::ranges::transform(shape, shape.begin(), [mean](float point) { return point - mean; });
        sketch.norm = std::inner_product(shape.begin(), shape.end(), shape.begin(), 0.0F);
        return sketch;
    }

    static double squaresBetween(const Sketch& a, const Sketch& b, int points, bool isPlain) {
        double sum = 0;
        for (int at = 0; at < points; ++at) {
            sum +=
                std::pow(isPlain ? (a.level - b.level) / std::sqrt(points) + a.size * a.shape[at] - b.size * b.shape[at]
                                 : a.shape[at] - b.shape[at],
                         2);
        }
        return sum;
    }

    /// The root mean square difference from the nearest window that starts in `starts` and does not overlap.
    static double nearestPlain(const anomalies::Signal& signal, RowRange own, RowRange starts) {
        double least = HUGE_VAL;
        for (std::int64_t start = starts.begin; start < starts.end; ++start) {
            double sum = 0;
            for (std::int64_t row = 0; row < own.size(); ++row) {
                sum += std::pow(signal.values[own.begin + row] - signal.values[start + row], 2);
            }
            least = std::abs(start - own.begin) >= own.size() ? std::min(least, sum) : least;
        }
        return std::sqrt(least / static_cast<double>(own.size()));
    }

private slots:
    void theKernelFindsTheNearestSketch() {
        constexpr std::int32_t apart = 40;
        Random random(1);
        for (const auto& [points, count] : {std::pair(16, 601), {8, 3}, {3, 256}, {13, 90}}) {
            std::vector<Sketch> others(count);
            std::vector<Sketch> own;
            kernels::nearest::Block block;
            for (int at = 0; at < count; ++at) {
                others[at] = randomSketch(points, at, random);
            }
            for (int slot = 0; slot < kernels::nearest::blockSize; ++slot) {
                block.set(slot, own.emplace_back(randomSketch(points, 20 + slot, random)), points);
            }
            kernels::nearest::Matches matches;
            improve(block, others, points, apart, matches);
            for (int lane = 0; lane < 2 * kernels::nearest::blockSize; ++lane) {
                const int slot = lane / 2;
                const bool isPlain = lane % 2 == 1;
                double least = HUGE_VAL;
                for (const Sketch& other : others) {
                    least = std::abs(other.start - own[slot].start) >= apart
                                ? std::min(least, squaresBetween(own[slot], other, points, isPlain))
                                : least;
                }
                const kernels::nearest::Nearest& found = isPlain ? matches.plain : matches.shape;
                QCOMPARE(found.start[slot] < 0, std::isinf(least));
                if (found.start[slot] >= 0) {
                    QVERIFY(std::abs(found.start[slot] - own[slot].start) >= apart);
                    QVERIFY(std::abs(found.squares[slot] - least) <= 1e-4 * (1 + least));
                    QVERIFY(squaresBetween(own[slot], others[found.start[slot]], points, isPlain) - least <=
                            1e-4 * (1 + least));
                }
            }
        }
    }

    void aShortSeriesIsMatchedInFull() {
        const std::vector<double> values = planted::walk(900, 2);
        const anomalies::Rows rows{.count = 900, .judged = 900, .normal = {{100, 400}}};
        const anomalies::Signal signal(values, rows);
        const anomalies::Windows windows(signal, 16);
        for (const bool amongNormal : {false, true}) {
            const std::vector<float> found = anomalies::Matcher(windows, 1e8, onCpu).matchAll(amongNormal)[1].nearest;
            for (std::int64_t at = 0; at < windows.count; ++at) {
                const double truth =
                    nearestPlain(signal, windows.rowsOf(at), amongNormal ? RowRange{100, 385} : RowRange{0, 885});
                QVERIFY(std::abs(found[at] - truth) <= 1e-4 * (1 + truth));
            }
        }
    }

    void aSampledSearchIsExactForUnusualWindows() {
        std::vector<double> values =
            planted::withNoise(20'000, 3, 0.05, [](double row) { return planted::sine(row, 37.3); });
        planted::plant(values, {3001, 17'002}, 20, planted::chirp); // They are each other's only match.
        planted::plant(values, {9000}, 20, planted::twoHumps);
        const anomalies::Rows rows{.count = 20'000, .judged = 20'000};
        const anomalies::Signal signal(values, rows);
        const anomalies::Windows windows(signal, 16);
        const std::vector<float> found = anomalies::Matcher(windows, 1, onCpu).matchAll(false)[1].nearest;
        const std::int64_t farthest = std::ranges::max_element(found) - found.begin();
        for (const std::int64_t at : {farthest, 9000 / windows.stride, 3004 / windows.stride}) {
            QVERIFY(std::abs(found[at] - nearestPlain(signal, windows.rowsOf(at), {0, 19'985})) <= 1e-4);
        }
        for (std::int64_t at = 0; at < windows.count; at += 97) {
            QVERIFY(found[at] >= nearestPlain(signal, windows.rowsOf(at), {0, 19'985}) - 1e-4);
        }
    }
};

const bool matchingAdded = addSuite<TestMatching>();

} // namespace refrain::test

#include "tst_matching.moc"

#include "kernels/api/Hardware.h"
#include "kernels/mma/Shapes.h"

#include <QTest>

#include <algorithm>
#include <cmath>

using namespace refrain::kernels;

class HardwareTest : public QObject {
    Q_OBJECT

private slots:
    /// The counts that the PTX ISA lists.
    void registerCountsFollowFromShape() {
        const auto countsOf = [](std::string_view id) {
            const auto shape = std::ranges::find(mma::shapes, id, &mma::Shape::id);
            return shape == mma::shapes.end() ? QList<int>{}
                                              : QList<int>{shape->aRegisters(), shape->bRegisters(),
                                                           shape->sumRegisters(), shape->selectors()};
        };
        QCOMPARE(countsOf(sieveRateId), QList<int>({4, 2, 4, 1}));
        QCOMPARE(countsOf("f16-m16n8k8-f16"), QList<int>({2, 1, 2, 1}));
        QCOMPARE(countsOf("f64-m8n8k4-f64"), QList<int>({1, 1, 2, 1}));
        QCOMPARE(countsOf("s4-m16n8k64-s32"), QList<int>({4, 2, 4, 1}));
        QCOMPARE(countsOf("b1-m8n8k128-s32"), QList<int>({1, 1, 2, 1}));
        QCOMPARE(countsOf("sparse-f16-m16n8k16-f16"), QList<int>({2, 2, 2, 4}));
        QCOMPARE(countsOf("sparse-f16-m16n8k32-f32"), QList<int>({4, 4, 4, 2}));
    }

    void measuresTheCpu() {
        std::vector<double> fractions;
        const auto onRate = [&](const HardwareRate&, double fraction) { fractions.push_back(fraction); };
        std::vector<std::string> ids;
        for (const HardwareRate& rate : measureHardware(cpuDevice(), {.onRate = onRate})) {
            QVERIFY(rate.perSecond > 0 && std::isfinite(rate.perSecond));
            ids.push_back(rate.id);
        }
        QCOMPARE(ids, (std::vector<std::string>{"fp32", "fp64", "memory"}));
        QCOMPARE(fractions, (std::vector{1.0 / 3, 2.0 / 3, 1.0}));
    }

    void stopKeepsWhatIsFinished() {
        std::stop_source stop;
        const auto onRate = [&](const HardwareRate&, double) { stop.request_stop(); };
        QCOMPARE(measureHardware(cpuDevice(), {.stop = stop.get_token(), .onRate = onRate}).size(), 1U);
    }

    void ceilingFollowsFromTheFamily() {
        const std::vector<HardwareRate> rates{{"fp32", "", RateKind::Arithmetic, 100},
                                              {"fp64", "", RateKind::Arithmetic, 40},
                                              {std::string(sieveRateId), "", RateKind::TensorCore, 600}};
        Variant gpuSieve{.family = Family::Sieve, .device = DeviceKind::Gpu, .operands = OperandFormat::SplitHalf};
        QCOMPARE(ceilingOf(gpuSieve, rates)->pairsPerSecond, 100.0);
        gpuSieve.stride = 2;
        QCOMPARE(ceilingOf(gpuSieve, rates)->pairsPerSecond, 75.0);
        QCOMPARE(ceilingOf({.family = Family::Sieve, .device = DeviceKind::Gpu, .stride = 1}, rates)->pairsPerSecond,
                 20.0);
        gpuSieve.operands = OperandFormat::Half;
        QCOMPARE(ceilingOf(gpuSieve, rates)->pairsPerSecond, 300.0);
        QCOMPARE(ceilingOf({.family = Family::Sieve, .stride = 6}, rates)->pairsPerSecond, 40.0);
        QCOMPARE(ceilingOf({.family = Family::Diagonal}, rates)->pairsPerSecond, 10.0);
        QCOMPARE(ceilingOf({.family = Family::Shuffle, .exact = false}, rates)->pairsPerSecond, 25.0);
        QVERIFY(!ceilingOf({.family = Family::Index}, rates));
        QVERIFY(!ceilingOf(gpuSieve, std::span(rates).first(2)));
    }

    void ratesShowThreeDigits() {
        QCOMPARE(rateText({"", "", RateKind::Arithmetic, 31.24e12}), "31.2 T multiply-adds/s");
        QCOMPARE(rateText({"", "", RateKind::TensorCore, 999.7e12}), "1.00 P multiply-adds/s");
        QCOMPARE(rateText({"", "", RateKind::Memory, 412.3e9}), "412 GB/s");
        QCOMPARE(rateText({"", "", RateKind::Memory, 5e4}), "0.05 MB/s");
    }
};

QTEST_APPLESS_MAIN(HardwareTest)
#include "tst_hardware.moc"

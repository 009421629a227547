// What is offered on cards that are not at hand, from their published limits.
#include "engine/profile/DefaultVariant.h"
#include "engine/profile/GpuStart.h"
#include "engine/profile/Planner.h"
#include "kernels/api/Device.h"
#include "kernels/common/Pace.h"

#include <QTest>

#include <algorithm>

using namespace refrain;
using namespace refrain::kernels;

namespace {

Device card(int capability, int sharedKiB = 227, LoadedCode (*load)(int) = nullptr) {
    return {.id = "gpu0",
            .kind = DeviceKind::Gpu,
            .name = "card",
            .cores = 40,
            .computeCapability = capability,
            .sharedBytesPerBlock = sharedKiB * 1024,
            .loadCode = load};
}

const Variant onTensorCores{
    .family = Family::Sieve, .device = DeviceKind::Gpu, .operands = OperandFormat::SplitHalf, .blockSizes = {32}};

} // namespace

class TestCards : public QObject {
    Q_OBJECT

private slots:
    void blocksFitTheSharedMemory_data() {
        QTest::addColumn<int>("capability");
        QTest::addColumn<int>("sharedKiB");
        // The most that a block may opt in to, from the CUDA programming guide.
        QTest::newRow("T4, RTX 2080") << 75 << 64;
        QTest::newRow("A100") << 80 << 163;
        QTest::newRow("RTX 3090") << 86 << 99;
        QTest::newRow("RTX 4090, L4") << 89 << 99;
        QTest::newRow("H100") << 90 << 227;
        QTest::newRow("B200") << 100 << 227;
        QTest::newRow("RTX 5090") << 120 << 99;
    }

    void blocksFitTheSharedMemory() {
        QFETCH(int, capability);
        QFETCH(int, sharedKiB);
        const Variant* sliding = findVariant("gpu-sliding8");
        if (sliding == nullptr) {
            QSKIP("This build has no GPU code.");
        }
        const Device device = card(capability, sharedKiB);
        QCOMPARE(blockSizesOn(device, *sliding).back() == 256, sharedKiB > 99);
        for (const Variant& variant : variantTable()) {
            const std::vector<int> offered = blockSizesOn(device, variant);
            QCOMPARE(offered.empty(), !canRun(device, variant));
            QVERIFY(offered.empty() ||
                    (offered.front() == variant.blockSizes.front() &&
                     std::ranges::max(offered) / 32 * variant.sharedBytesPerWarp <= sharedKiB * 1024));
        }
        for (const ProfileKind kind : allProfileKinds) {
            for (const int window : {4, 16, 100, 5000}) {
                QVERIFY(canRun(device, defaultVariant(device, {.kind = kind}, Precision::Double, window, {})));
            }
        }
    }

    void theLoadedCodeDecides() {
        Variant inGroups = onTensorCores;
        inGroups.groupWarps = 4;
        QVERIFY(canRun(card(90), inGroups) && !canRun(card(100), inGroups));
        const Device oldBuild = card(90, 227, [](int) { return LoadedCode{75, 0}; });
        QVERIFY(!canRun(oldBuild, onTensorCores) && !canRun(oldBuild, inGroups));
        QVERIFY(canRun(oldBuild, {.device = DeviceKind::Gpu, .blockSizes = {32}}));
        const Device newCard = card(120, 99, [](int) { return LoadedCode{90, 0}; });
        QVERIFY(canRun(newCard, onTensorCores) && !canRun(newCard, inGroups));
    }

    void roughTensorCoresWidenTheBoundOrAreLeftOut() {
        QCOMPARE(tensorEpsilonOf(card(90)), 0x1p-19F);
        QCOMPARE(tensorEpsilonOf(card(86, 99, [](int) { return LoadedCode{86, 0x1p-21}; })), 0x1p-18F);
        const Device rough = card(86, 99, [](int) { return LoadedCode{86, 0x1p-18}; });
        QVERIFY(tensorEpsilonOf(rough) > 3 * 0x1p-18F && canRun(rough, onTensorCores));
        QVERIFY(!canRun(card(86, 99, [](int) { return LoadedCode{86, 0x1p-12}; }), onTensorCores));
    }

    void smallJobsStartNoGpuUntilTheyAddUp() {
        const std::vector<double> values(1'000'000);
        const double small = cpuSecondsFor({std::span(values).first(2000), std::nullopt, 100}, 2);
        QVERIFY(small < 0.01 && cpuSecondsFor({values, std::nullopt, 100}, 16) > 1);
        QCOMPARE(deviceFor(DeviceChoice::Auto, small).id, "cpu");
        countCpuWork(0.3);
        QVERIFY(!repaysGpuStart(small) && repaysGpuStart(0.2) && repaysGpuStart(small));
    }

    void batchesSettleAtAFewHundredthsOfASecond() {
        for (const double perSecond : {1e5, 1e9, 1e13}) {
            Pace pace(1e8, 1);
            for (int batch = 0; batch < 8; ++batch) {
                pace.record(pace.batch(), pace.batch() / perSecond);
                QVERIFY(pace.batch() / perSecond < 0.05);
            }
            QVERIFY(pace.batch() / perSecond > 0.02);
        }
    }
};

QTEST_APPLESS_MAIN(TestCards)
#include "tst_cards.moc"

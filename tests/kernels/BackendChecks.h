// The checks that every variant of every backend must pass. REFRAIN_TEST_SEEDS raises the number of random cases.
#pragma once

#include "tests/kernels/JoinCase.h"

#include <QObject>

#include <vector>

namespace refrain::test {

class BackendChecks : public QObject {
    Q_OBJECT

public:
    explicit BackendChecks(kernels::Device device);

private slots:
    void numericCases_data();
    void numericCases();
    void randomCases_data();
    void randomCases();
    void matchesOnEveryBorder();
    void unitsOfAnyShapeAddUp();
    void halvesOfAJoinAreAdopted();
    void passesTwoToThe31Pairs();
    void longWindows();
    void pathShares_data();
    void pathShares();
    void floodsGoToTheDiagonalKernel();
    void streaksAreFollowed_data();
    void streaksAreFollowed();
    void followingMeasuresTheBound();
    void tensorCoresRoundAsAssumed();
    void scoutsLoseNothing_data();
    void scoutsLoseNothing();
    void fullQueueIsRedone();
    void everyKind_data();
    void everyKind();
    void screenedKinds_data();
    void screenedKinds();
    void indexedKinds_data();
    void indexedKinds();
    void theIndexTakesLongWindows();
    void copiesAreNotMeasuredOneByOne();
    void nearTiesSurviveRounding();
    void rowsAreSettledInAnyParts();
    void theDataChooseTheMethod_data();
    void theDataChooseTheMethod();
    void aFloodedSearchLeavesTheJobToThePairs();
    void scanPlansHoldEveryPair_data();
    void scanPlansHoldEveryPair();
    void scannedKinds_data();
    void scannedKinds();
    void spikesAndStepsGoToTheScan();
    void constantWindowsCrossParts();
    void draftsAreTrue_data();
    void draftsAreTrue();
    void draftsAreNear_data();
    void draftsAreNear();
    void channels_data();
    void channels();
    void longChannels_data();
    void longChannels();
    void singlePrecision_data();
    void singlePrecision();
    void singlePrecisionSurvivesAnything();
    void quick_data();
    /// Touches every kernel and path in little time, for runs under a sanitizer.
    void quick();

private:
    /// Rows of seeds: at least `count`, and one for every `rarity` that REFRAIN_TEST_SEEDS asks for.
    static void addSeeds(int count, int rarity);
    static Case randomCase(std::uint64_t seed, std::int64_t longest);
    [[nodiscard]] std::string faultInKinds(const Case& made, std::span<const kernels::Variant> variants,
                                           std::uint64_t seed) const;

    /// A GPU's bands are wide, so its paths show only on longer series.
    [[nodiscard]] bool isGpu() const { return m_device.kind == kernels::DeviceKind::Gpu; }

    /// All of a GPU's variants. A CPU's instruction sets take turns; turn 0 is the widest.
    [[nodiscard]] std::vector<kernels::Variant> variantsFor(int turn, Precision precision = Precision::Double) const;
    [[nodiscard]] std::vector<kernels::Variant> sieves() const;
    [[nodiscard]] std::vector<kernels::Variant> pairRunners(int turn) const; ///< All but the indexes.
    [[nodiscard]] std::vector<kernels::Variant> indexes(int turn) const;
    [[nodiscard]] const kernels::Variant& diagonalVariant() const;

    kernels::Device m_device;
    std::vector<kernels::Variant> m_variants; ///< The exact ones.
};

} // namespace refrain::test

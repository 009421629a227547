// The checks that every variant of every backend must pass. REFRAIN_TEST_SEEDS raises the number of random cases.
#pragma once

#include "engine/profile/ComputeProfile.h"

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
    void passesTwoToThe31Pairs();
    void longWindows();
    void pathShares_data();
    void pathShares();
    void floodsGoToTheDiagonalKernel();
    void fullQueueIsRedone();
    /// Touches every kernel and path in little time, for runs under a sanitizer.
    void quick();

private:
    [[nodiscard]] std::vector<kernels::Variant> sieves() const;

    kernels::Device m_device;
    std::vector<kernels::Variant> m_variants;
};

} // namespace refrain::test

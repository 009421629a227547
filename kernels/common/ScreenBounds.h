// Detail: the levelled series, and the bound on the screen's error in the covariance of two cores.
#pragma once

#include "kernels/common/Screen.h"
#include "kernels/common/WindowPreparation.h"

#include <array>

namespace refrain::kernels {

/// Covariances move, and errors are counted, in groups of this many samples: one tensor-core product.
inline constexpr int groupLength = 8;

struct ScreenArithmetic {
    int stride = 0;
    float epsilon = 0;         ///< The relative error that one group of samples can add.
    bool halfOperands = false; ///< The step terms are rounded to FP16, with no low half to make up for it.
};

/// The levelled series and its cores in FP64.
struct CoreView {
    double* values = nullptr;
    double* mean = nullptr;
    double* squares = nullptr;
    int length = 0;

    [[nodiscard]] REFRAIN_SHARED steps::StepTerms stepTerms(std::int64_t core) const {
        return steps::stepTermsOf(values + core, mean + core, length, 1);
    }
};

/// The worst core of a group, for each part of the error bound.
struct GroupEnergy {
    float step = 0;
    float start = 0;
};

struct BoundModel {
    CoreView cores;
    GroupEnergy* energy = nullptr;
    std::int64_t firstGroup = 0;
    ScreenArithmetic arithmetic;

    /// The squared bound for the cores of `group`, in runs of at most `runLength` samples.
    [[nodiscard]] REFRAIN_SHARED float boundSquared(std::int64_t group, int runLength) const {
        float steps = 0;
        float start = 0;
        for (std::int64_t k = larger(group - runLength / groupLength, firstGroup); k <= group; ++k) {
            steps += energy[k].step;
            start = larger(start, energy[k].start);
        }
        const int startProducts = cores.length / 16 + 2;
        return 1.01F * arithmetic.epsilon * (steps + static_cast<float>(startProducts) * start);
    }
};

namespace steps {

struct LevelTable {
    const Levelling* levels = nullptr;
    int blockLength = 0;
    std::int64_t lastSample = 0;

    REFRAIN_SHARED const Levelling& operator[](std::int64_t t) const {
        return levels[static_cast<Position>(smaller(larger<std::int64_t>(t, 0), lastSample)) / blockLength];
    }
};

/// The most by which a levelled sample near `levelled` is off.
REFRAIN_SHARED double levellingError(double levelled, const Levelling& level) {
    return 0x1p-46 * (std::fabs(levelled) + std::fabs(level.base) + 0x1p14);
}

struct LevelSample {
    const double* values = nullptr;
    LevelTable table;
    SplitField sample;
    double* levelled = nullptr;

    REFRAIN_SHARED void operator()(std::int64_t t) const { levelled[t] = sample.store(t, table[t](values[t])); }
};

struct MeasureGroup {
    BoundModel model;

    REFRAIN_SHARED void operator()(std::int64_t group) const {
        const CoreView& cores = model.cores;
        const std::int64_t first = group * groupLength;
        double squares = 0;
        for (int k = 0; k < groupLength; ++k) {
            squares = larger(squares, cores.squares[first + k]);
        }
        // Each core of the group takes its operands from `groupLength` of these positions.
        std::array<float, 2 * groupLength - 1> terms{};
        std::array<float, 2 * groupLength - 1> residues{};
        for (int k = 0; k < 2 * groupLength - 1; ++k) {
            const StepTerms step = cores.stepTerms(first + k);
            terms[k] = static_cast<float>(squared(step.df) + squared(step.dg));
            residues[k] = squared(halfResidue(step.df)) + squared(halfResidue(step.dg));
        }
        const float operands = largestGroupSum(terms);
        // With residues e, a product is off by |e||o'| + |o||e'|, which is below sqrt(k o^2 + e^2 / k) times the same
        // for the other side, for any k. The typical ratio of e to o makes it least.
        constexpr float ratio = 0x1.cp-13F;
        const float rounding =
            model.arithmetic.halfOperands ? 1.01F * (ratio * operands + largestGroupSum(residues) / ratio) : 0;
        // The constants cover FP16 underflow, and the last term the 48-bit centring.
        const double perSample = 0.125 + std::fabs(cores.values[first]) * 0x1p-27;
        model.energy[group] = {
            static_cast<float>(squares) + squared(std::sqrt(operands) + 0.5F) + rounding / model.arithmetic.epsilon,
            static_cast<float>(squared(std::sqrt(squares) + std::sqrt(static_cast<double>(cores.length)) * perSample))};
    }

private:
    /// What rounding to the 11 bits of FP16 drops.
    static REFRAIN_SHARED float halfResidue(double value) {
        const auto single = static_cast<float>(value);
        return single - sameBits<float>((sameBits<std::uint32_t>(single) + 0x1000U) & ~0x1FFFU);
    }

    static REFRAIN_SHARED float largestGroupSum(const std::array<float, 2 * groupLength - 1>& terms) {
        float largest = 0;
        for (int first = 0; first < groupLength; ++first) {
            float sum = 0;
            for (int k = 0; k < groupLength; ++k) {
                sum += terms[first + k];
            }
            largest = larger(largest, sum);
        }
        return largest;
    }
};

/// How near a sample of the cores come to being useless, from 0 to 1.
struct SampleWeakness {
    BoundModel model;
    std::int64_t groupsApart = 1;
    int runLength = 0;
    float* weakness = nullptr;

    REFRAIN_SHARED void operator()(std::int64_t item) const {
        const std::int64_t group = item * groupsApart;
        const double bound = 4.0 * model.boundSquared(group, runLength);
        weakness[item] = static_cast<float>(bound / larger(bound, model.cores.squares[group * groupLength]));
    }
};

} // namespace steps
} // namespace refrain::kernels

// The gate in front of the ledger. An estimate passes only with a proof that it is accurate enough; any other pair
// that might matter is measured directly.
#pragma once

#include "kernels/common/Ledger.h"

namespace refrain::kernels {

/// How accurate an estimate must be: absolutely for a z-normalised distance, relatively for a plain one.
inline constexpr double provenDistanceError = 5e-7;
inline constexpr double provenPlainError = 1e-7;

/// Two proven keys of one pair are this near, at any window.
inline constexpr std::uint32_t provenKeyDoubt = 4096;

enum class Verdict {
    Beaten,   ///< Neither window can gain from the pair.
    Offered,  ///< The estimate was accurate enough, and has been offered.
    Unproven, ///< The caller must offer the pair's direct distance.
};

/// The score under which the pair would enter the results as they are now. Negative when nothing would.
REFRAIN_SHARED double scoreAskedOf(const JoinView& join, Position i, Position j) {
    return scoreToBeat(join, larger(keyToBeat(join, join.rows, i, j, j), keyToBeat(join, join.columns, j, i, i)));
}

/// Judges a comparable pair whose score lies between `least` and least + 2 * error. The error may be infinite.
REFRAIN_SHARED Verdict consider(const JoinView& join, Position i, Position j, double least, double error) {
    const double asked = scoreAskedOf(join, i, j);
    if (asked < 0 || least >= asked) {
        return Verdict::Beaten;
    }
    const double score = least + error;
    // A z-normalised distance is sqrt(2 * window * gap), so its error is at most error * sqrt(2 * window / gap).
    const bool proven = join.isPlain()
                            ? least > 0x1p-800 && error <= 2 * provenPlainError * least
                            : error < 1 && 2.0 * join.window * squared(error) <= squared(provenDistanceError) * score;
    if (!proven) {
        return Verdict::Unproven;
    }
    offer(join, i, j, join.isPlain() ? encodePlain(std::sqrt(score) / join.rows.unit) : encodeGap(score));
    return Verdict::Offered;
}

/// consider, for a plain score that is the sum of its squares over the window.
REFRAIN_SHARED Verdict considerSum(const JoinView& join, Position i, Position j, double score) {
    return consider(join, i, j, score * (1 - join.sumError()), score * join.sumError());
}

/// A plain distance whose squares would leave the range of a double.
REFRAIN_SHARED double rescaledDistance(const double* a, const double* b, int window) {
    double peak = 0;
    for (int t = 0; t < window; ++t) {
        peak = larger(peak, std::fabs(a[t] - b[t]));
    }
    if (peak == 0 || std::isinf(peak)) {
        return peak;
    }
    double sum = 0;
    for (int t = 0; t < window; ++t) {
        sum += squared((a[t] - b[t]) / peak);
    }
    return peak * std::sqrt(sum);
}

/// The distance of a pair, from its directGap.
REFRAIN_SHARED double directDistance(const JoinView& join, Position i, Position j, double gap) {
    if (!join.isPlain()) {
        return std::sqrt(2.0 * join.window * gap);
    }
    const bool inRange = gap > 1 / largestPlainScore && gap < largestPlainScore;
    return inRange ? std::sqrt(2 * gap) : rescaledDistance(join.rows.values + i, join.columns.values + j, join.window);
}

/// Answers an Unproven verdict, with the pair's directGap.
REFRAIN_SHARED void offerMeasured(const JoinView& join, Position i, Position j, double gap) {
    offer(join, i, j, join.isPlain() ? encodePlain(directDistance(join, i, j, gap)) : encodeGap(gap));
}

} // namespace refrain::kernels

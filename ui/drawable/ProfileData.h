// A profile of any kind made ready for drawing. Built on a background thread, and never changed afterwards.
#pragma once

#include "engine/profile/ComputeProfile.h"
#include "engine/profile/Readout.h"
#include "ui/drawable/MinMaxPyramid.h"

#include <QImage>

#include <memory>

namespace refrain::ui {

struct SeriesData;

enum class ProfileState {
    Running,  ///< The best so far; more is coming.
    Partial,  ///< The best so far when the run ended early.
    Complete, ///< Every pair of windows was compared.
};

class ProfileData {
    // Declared first, because the public members point into them.
    std::shared_ptr<const ProfileResult> m_result;
    std::vector<double> m_nearest;
    std::vector<double> m_furthest;

public:
    ProfileData(std::shared_ptr<const ProfileResult> computed, ProfileState reached, double fraction, Readout wanted,
                std::shared_ptr<const SeriesData> compared);

    ProfileData(const ProfileData&) = delete;
    ProfileData& operator=(const ProfileData&) = delete;

    [[nodiscard]] const std::shared_ptr<const ProfileResult>& sharedResult() const { return m_result; }
    [[nodiscard]] bool isApproximate() const { return !result.plan.variant.exact; }
    /// One that was asked for, or the one that an exact run starts from and has not finished improving.
    [[nodiscard]] bool isDraft() const;
    [[nodiscard]] bool isSummary() const { return result.spec.kind == ProfileKind::Summary; }
    [[nodiscard]] bool showsCorrelations() const {
        return readout == Readout::Correlation && result.spec.kind != ProfileKind::Sum;
    }

    /// A window's nearest, or `noNeighbour` when it has none or the kind keeps no index.
    [[nodiscard]] std::int64_t neighbourOf(std::int64_t position) const;

    [[nodiscard]] double shown(double distance) const { return valueAs(readout, distance, result.window); }

    const ProfileResult& result;
    std::shared_ptr<const SeriesData> against; ///< Null for a self-join.
    ProfileState state;
    double fractionDone;
    Readout readout;        ///< The one wanted, if the kind has it.
    MinMaxPyramid pyramid;  ///< Each window's nearest neighbour, or its sum. Empty for a summary.
    MinMaxPyramid furthest; ///< The last of several neighbours; otherwise empty.
    QImage summaryCells;    ///< A pixel a cell, the nearest brightest.
    Extent summaryDistances;
};

constexpr bool hasDraft(ProfileKind kind) {
    return kind != ProfileKind::Sum && kind != ProfileKind::Summary;
}

/// `wanted`, unless the kind has only the other.
Readout readoutFor(const ProfileSpec& spec, Readout wanted);

} // namespace refrain::ui

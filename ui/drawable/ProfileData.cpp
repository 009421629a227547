#include "ui/drawable/ProfileData.h"

#include "ui/drawable/HeatColor.h"

namespace refrain::ui {
namespace {

std::vector<double> valuesOfRank(const ProfileData& data, int rank) {
    const Profile& profile = data.result.profile;
    std::vector<double> values(profile.distance.size() / profile.neighbours);
    for (std::size_t window = 0; window < values.size(); ++window) {
        values[window] = data.shown(profile.distance[window * profile.neighbours + rank]);
    }
    return values;
}

Extent distancesIn(const kernels::MatrixSummary& summary) {
    Extent extent;
    for (const auto& cell : summary.cells) {
        if (std::isfinite(cell.distance)) {
            extent = {std::min(extent.low, cell.distance), std::max(extent.high, cell.distance)};
        }
    }
    return extent;
}

QImage pictureOf(const kernels::MatrixSummary& summary, const Extent& distances) {
    const double range = distances.high - distances.low;
    return heatPicture(
        summary.columns, summary.rows, [&](int x, int y) { return summary.cells[y * summary.columns + x].distance; },
        [&](double distance) { return range > 0 ? (distances.high - distance) / range : 1; });
}

} // namespace

ProfileData::ProfileData(std::shared_ptr<const ProfileResult> computed, ProfileState reached, double fraction,
                         Readout wanted, std::shared_ptr<const SeriesData> compared)
    : m_result(std::move(computed)), result(*m_result), against(std::move(compared)), state(reached),
      fractionDone(fraction), readout(readoutFor(result.spec, wanted)) {

    const Profile& profile = result.profile;
    if (isSummary()) {
        summaryDistances = distancesIn(profile.summary);
        summaryCells = pictureOf(profile.summary, summaryDistances);
    } else if (result.spec.kind == ProfileKind::Sum) {
        pyramid = MinMaxPyramid(profile.sum);
    } else if (profile.neighbours == 1 && readout == Readout::Distance) {
        pyramid = MinMaxPyramid(profile.distance);
    } else {
        m_nearest = valuesOfRank(*this, 0);
        pyramid = MinMaxPyramid(m_nearest);
    }
    if (profile.neighbours > 1) {
        m_furthest = valuesOfRank(*this, profile.neighbours - 1);
        furthest = MinMaxPyramid(m_furthest);
    }
}

bool ProfileData::isDraft() const {
    return isApproximate() ? result.plan.variant.precision() == Precision::Draft
                           : state == ProfileState::Running && hasDraft(result.spec.kind);
}

std::int64_t ProfileData::neighbourOf(std::int64_t position) const {
    const std::int64_t entry = position * result.profile.neighbours;
    return entry < std::ssize(result.profile.index) ? result.profile.index[entry] : noNeighbour;
}

Readout readoutFor(const ProfileSpec& spec, Readout wanted) {
    if (hasReadout(spec, wanted)) {
        return wanted;
    }
    return wanted == Readout::Distance ? Readout::Correlation : Readout::Distance;
}

} // namespace refrain::ui

// What is asked of the pairs of windows. docs/using/results.md defines each kind.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace refrain::kernels {

enum class ProfileKind {
    Nearest,         ///< Each window's nearest neighbour: distance and index.
    NearestDistance, ///< The same without the index.
    Left,            ///< The nearest among the windows that start earlier. In an AB join, those with j < i.
    Right,           ///< The nearest among those that start later.
    KNearest,        ///< The `neighbours` nearest, which may overlap one another.
    Sum,             ///< The sum of a window's correlations that exceed `threshold`.
    Summary,         ///< The nearest pair in each cell of a coarse grid over the distance matrix.
};

inline constexpr std::array allProfileKinds{ProfileKind::Nearest, ProfileKind::NearestDistance, ProfileKind::Left,
                                            ProfileKind::Right,   ProfileKind::KNearest,        ProfileKind::Sum,
                                            ProfileKind::Summary};

enum class Metric {
    Normalised, ///< Euclidean distance between z-normalised windows.
    Plain,      ///< Euclidean distance between the values as they are. Not for Sum and Summary.
};

enum class Precision {
    Double, ///< Exact.
    Single, ///< FP32 recurrences, unchecked. Label it approximate wherever it shows.
    Draft,  ///< True distances, to neighbours that may not be the nearest. Label it a draft wherever it shows.
};

inline constexpr std::array allPrecisions{Precision::Double, Precision::Single, Precision::Draft};

inline constexpr int mostNeighbours = 256;
inline constexpr int mostSummaryCells = 2048; ///< Along each side.

struct ProfileSpec {
    ProfileKind kind = ProfileKind::Nearest;
    Metric metric = Metric::Normalised;
    int neighbours = 3; ///< KNearest only.
    /// Sum: the correlation to exceed, 0 when absent. KNearest: the least correlation of a neighbour, or with the
    /// Plain metric its greatest distance.
    std::optional<double> threshold = std::nullopt;
    int summaryRows = 100; ///< Summary only. A grid never has more cells along a side than there are windows.
    int summaryColumns = 100;

    bool operator==(const ProfileSpec&) const = default;
};

/// "nearest", "nearest-distance", "left", "right", "k-nearest", "sum", "summary".
std::string_view nameOf(ProfileKind kind);
/// "normalised", "plain".
std::string_view nameOf(Metric metric);
/// "double", "single", "draft".
std::string_view nameOf(Precision precision);
/// "exact", "approximate", "draft".
std::string_view exactnessOf(Precision precision);

std::optional<ProfileKind> profileKindNamed(std::string_view name);
/// "ultra" is SCAMP's name for what is exact.
std::optional<Precision> precisionNamed(std::string_view name);

/// The Pearson correlation of two windows at this z-normalised distance.
constexpr double correlationAt(double distance, double window) {
    return 1 - distance * distance / (2 * window);
}

} // namespace refrain::kernels

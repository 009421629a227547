#include "kernels/api/ProfileSpec.h"

namespace refrain::kernels {

std::string_view nameOf(ProfileKind kind) {
    constexpr std::array<std::string_view, allProfileKinds.size()> names{
        "nearest", "nearest-distance", "left", "right", "k-nearest", "sum", "summary"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view nameOf(Metric metric) {
    return metric == Metric::Plain ? "plain" : "normalised";
}

std::string_view nameOf(Precision precision) {
    constexpr std::array<std::string_view, allPrecisions.size()> names{"double", "single", "draft"};
    return names.at(static_cast<std::size_t>(precision));
}

std::string_view exactnessOf(Precision precision) {
    constexpr std::array<std::string_view, allPrecisions.size()> names{"exact", "approximate", "draft"};
    return names.at(static_cast<std::size_t>(precision));
}

std::optional<Precision> precisionNamed(std::string_view name) {
    for (const Precision precision : allPrecisions) {
        if (nameOf(precision) == name) {
            return precision;
        }
    }
    return name == "ultra" ? std::optional(Precision::Double) : std::nullopt;
}

std::optional<ProfileKind> profileKindNamed(std::string_view name) {
    for (const ProfileKind kind : allProfileKinds) {
        if (nameOf(kind) == name) {
            return kind;
        }
    }
    return std::nullopt;
}

} // namespace refrain::kernels

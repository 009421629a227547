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
    return precision == Precision::Single ? "single" : "double";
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

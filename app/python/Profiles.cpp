// Profiles of arrays that stay where they are.
#include "app/python/Watching.h"
#include "engine/core/Errors.h"
#include "engine/profile/search/DistanceProfile.h"

#include <fmt/format.h>

namespace refrain::python {
namespace {

Metric metricNamed(std::string_view name) {
    if (name != nameOf(Metric::Plain) && name != nameOf(Metric::Normalised)) {
        throw InputError(R"(The metric must be "normalised" or "plain".)");
    }
    return name == nameOf(Metric::Plain) ? Metric::Plain : Metric::Normalised;
}

ProfileSpec specFrom(std::string_view kind, std::string_view metric, int neighbours, std::optional<double> threshold,
                     std::pair<int, int> grid) {
    if (!kernels::profileKindNamed(kind)) {
        throw InputError(fmt::format("There is no kind of profile \"{}\".", kind));
    }
    return {*kernels::profileKindNamed(kind), metricNamed(metric), neighbours, threshold, grid.first, grid.second};
}

std::shared_ptr<ProfileResult> joinArrays(const Borrowed<double>& values,
                                          const std::optional<Borrowed<double>>& against, std::int64_t window,
                                          const ProfileSpec& spec, std::string_view precision, bool asScamp,
                                          const Watching& where, const nb::callable& onProgress) {
    if (!kernels::precisionNamed(precision)) {
        throw InputError(R"(The precision must be "double" or "ultra", which are exact, or "single" or "draft".)");
    }
    auto result = std::make_shared<ProfileResult>();
    where.run(onProgress, [&](const Task& task) {
        ProfileRequest request =
            requestFor(spanOf(values), against ? std::optional(spanOf(*against)) : std::nullopt, window, spec, task);
        request.precision = kernels::precisionNamed(precision);
        ProfileObserver observer;
        observer.onProgress = task.onProgress;
        observer.wantsPartialResult = false;
        *result = asScamp ? joinAsScamp(request, observer, task) : computeProfile(request, observer, task.stop);
    });
    return result;
}

nb::dict partsOf(const std::shared_ptr<ProfileResult>& result) {
    const Profile& profile = result->profile;
    std::vector<double> distances;
    std::vector<std::int64_t> positions;
    std::vector<std::int64_t> indices;
    for (const kernels::MatrixSummary::Cell& cell : profile.summary.cells) {
        distances.push_back(cell.distance);
        positions.push_back(cell.position);
        indices.push_back(cell.index);
    }
    const bool isSummary = result->spec.kind == ProfileKind::Summary;
    nb::dict parts;
    parts["distance"] = isSummary ? arrayOf(std::move(distances)) : arrayOver(profile.distance, result);
    parts["index"] = isSummary ? arrayOf(std::move(indices)) : arrayOver(profile.index, result);
    parts["position"] = arrayOf(std::move(positions));
    parts["sum"] = arrayOver(profile.sum, result);
    parts["width"] = isSummary ? profile.summary.columns : profile.neighbours;
    parts["window"] = result->window;
    parts["kind"] = nameOf(result->spec.kind);
    parts["exact"] = result->plan.variant.exact;
    parts["precision"] = nameOf(result->plan.variant.precision());
    parts["device"] = result->plan.device.name;
    parts["variant"] = result->plan.variant.id;
    parts["notices"] = result->notices;
    return parts;
}

nb::object distancesFrom(const Borrowed<double>& pattern, const Borrowed<double>& values, std::string_view metric,
                         const Watching& where, const nb::callable& onProgress) {
    std::vector<double> distances;
    where.run(onProgress, [&](const Task& task) {
        DistanceProfile(spanOf(values), std::ssize(spanOf(pattern)), metricNamed(metric), task)
            .scan(spanOf(pattern), distances);
    });
    return arrayOf(std::move(distances));
}

} // namespace

void bindProfiles(nb::module_& module) {
    nb::class_<ProfileSpec>(module, "Spec")
        .def(nb::new_(&specFrom), nb::arg("kind"), nb::arg("metric"), nb::arg("neighbours"),
             nb::arg("threshold").none(), nb::arg("grid"));
    nb::class_<ProfileResult>(module, "Profile").def("parts", &partsOf);
    module.def("join", &joinArrays, nb::arg("values"), nb::arg("against").none(), nb::arg("window"), nb::arg("spec"),
               nb::arg("precision"), nb::arg("as_scamp"), nb::arg("where"), nb::arg("on_progress"));
    module.def("distances", &distancesFrom);
}

} // namespace refrain::python

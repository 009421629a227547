// The parts of the module refrain._core, which only the package's own Python code calls.
#pragma once

#include "engine/profile/Task.h"
#include "engine/study/Fields.h"
#include "engine/study/Source.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace refrain::python {

namespace nb = nanobind;

template <typename Value>
using Borrowed = nb::ndarray<const Value, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename Value>
std::span<const Value> spanOf(const Borrowed<Value>& array) {
    return {array.data(), array.size()};
}

/// A NumPy array over `values`, which `owner` keeps alive.
template <typename Value, typename Owner>
nb::object arrayOver(const std::vector<Value>& values, const std::shared_ptr<Owner>& owner) {
    const nb::capsule keeper(new std::shared_ptr<Owner>(owner),
                             [](void* held) noexcept { delete static_cast<std::shared_ptr<Owner>*>(held); });
    return nb::cast(nb::ndarray<nb::numpy, Value>(const_cast<Value*>(values.data()), {values.size()}, keeper));
}

template <typename Value>
nb::object arrayOf(std::vector<Value> values) {
    const auto owner = std::make_shared<const std::vector<Value>>(std::move(values));
    return arrayOver(*owner, owner);
}

/// In the layout that its analysis declares for JSON.
/// Its `findings` and further `tables` as lists of dicts, and its `members`, `summary`, `notices` and `curves`.
/// One that has scores also gives `scores`, `column_scores` and `threshold`.
nb::dict resultAsDict(const Entry& whole, std::span<const std::string> laterNotices);

/// The nearest neighbours by SCAMP's conventions, which differ from ours in two ways: a constant window matches
/// nothing, and a self-join allows the neighbour that is exactly a quarter of a window away.
ProfileResult joinAsScamp(const ProfileRequest& request, const ProfileObserver& observer, const Task& task);

/// Gives the source the text of its table, and the options that read that back to the same numbers.
void embedTable(Source& source);

void bindTables(nb::module_& module);
void bindWatching(nb::module_& module);
void bindProfiles(nb::module_& module);
void bindStudies(nb::module_& module);

} // namespace refrain::python

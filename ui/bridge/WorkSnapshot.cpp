#include "ui/bridge/WorkSnapshot.h"

namespace refrain::ui {
namespace {

ProjectSource sourceOf(const Series& series, const TableOrigin& origin) {
    ProjectSource source = origin.stored ? *origin.stored
                                         : describeSource(series, origin.draft ? &origin.draft->source : nullptr,
                                                          origin.draft ? origin.draft->options : ImportOptions());
    source.sample = origin.sample;
    source.column = series.column();
    source.columnName = series.table().columns[series.column()].name;
    return source;
}

} // namespace

Project WorkSnapshot::project() const {
    Project whole = rest;
    whole.source = sourceOf(series->series, origin);
    if (reference) {
        whole.reference = sourceOf(reference->series, referenceOrigin);
    }
    if (profile) {
        whole.profile = {profile, &profile->result};
    }
    return whole;
}

} // namespace refrain::ui

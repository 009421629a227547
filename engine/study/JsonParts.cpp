#include "engine/study/JsonParts.h"

#include <algorithm>

namespace refrain {
namespace {

struct CellAsJson {
    JsonWriter& json;

    void operator()(std::monostate /*absent*/) const { json.null(); }
    void operator()(const auto& value) const { json.value(value); }
    template <typename Element>
    void operator()(const std::vector<Element>& list) const {
        json.array(list);
    }
};

} // namespace

void writeCell(JsonWriter& json, const Cell& cell) {
    std::visit(CellAsJson{json}, cell);
}

void writeSourceMembers(JsonWriter& json, const Series& series) {
    json.member("source", series.table().sourceName);
    json.member("column", series.name());
    json.member("first_row", series.firstRow());
    json.member("rows", series.size());
}

void writeAgainstMember(JsonWriter& json, const Series& neighbours) {
    json.key("against").beginObject();
    writeSourceMembers(json, neighbours);
    json.end();
}

void writeSpecMembers(JsonWriter& json, const ProfileSpec& spec) {
    json.member("profile_kind", nameOf(spec.kind));
    json.member("metric", nameOf(spec.metric));
    if (spec.kind == ProfileKind::KNearest) {
        json.member("neighbours", spec.neighbours);
    }
    if (spec.threshold || spec.kind == ProfileKind::Sum) {
        json.member("threshold", spec.threshold.value_or(0));
    }
}

void writeRunMembers(JsonWriter& json, const ProfileResult& result) {
    json.member("device", result.plan.device.id);
    json.member("device_name", result.plan.device.name);
    json.member("variant", result.plan.variant.id);
    json.member("block_size", result.plan.blockSize);
    json.member("chosen_by", nameOf(result.plan.source));
    json.member("precision", nameOf(result.plan.variant.precision()));
    json.member("exact", result.plan.variant.exact);
    json.member("approximate", !result.plan.variant.exact);

    const kernels::PathCounts& paths = result.paths;
    json.key("paths").beginObject();
    json.member("sieve_share", paths.sieveShare());
    json.member("diagonal_share", paths.diagonalShare());
    json.member("index_share", paths.indexShare());
    json.member("sieve_pairs", paths.sievePairs);
    json.member("diagonal_pairs", paths.diagonalPairs);
    json.member("index_pairs", paths.indexPairs);
    json.member("screen_hits", paths.screenHits);
    json.member("direct_sums", paths.directSums);
    json.member("redone_tiles", paths.redoneTiles);
    json.member("worst_bound_use", paths.worstBoundUse);
    json.end();
}

void writeNoticesMember(JsonWriter& json, const Series& series, const std::vector<std::string>& ownNotices) {
    json.key("notices").beginArray();
    const auto write = [&](const std::string& notice) { json.value(notice); };
    std::ranges::for_each(series.table().notices, write);
    std::ranges::for_each(ownNotices, write);
    json.end();
}

} // namespace refrain

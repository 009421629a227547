// The stored fields of the values that every version of a project holds. Reading and writing both go through
// these lists.
//
// Enumerations are stored as their numbers, so new values go at the end. A field that a file lacks keeps its default.
#pragma once

#include "engine/io/ImportOptions.h"
#include "engine/study/Result.h"

#include <concepts>

namespace refrain::stored {

template <typename Given, typename Wanted>
concept Is = std::same_as<std::remove_const_t<Given>, Wanted>;

void fields(Is<RowRange> auto& it, auto& field) {
    field("begin", it.begin);
    field("end", it.end);
}

void fields(Is<GapOptions> auto& it, auto& field) {
    field("handling", it.handling);
    field("longest_fill", it.longestFill);
    field("step", it.step);
}

void fields(Is<ImportOptions> auto& it, auto& field) {
    field("encoding", it.encoding);
    field("separator", it.separator);
    field("decimal_mark", it.decimalMark);
    field("thousands_mark", it.thousandsMark);
    field("skip_rows", it.skipRows);
    field("header", it.header);
    field("unit_rows", it.unitRows);
    field("time_columns", it.timeColumns);
    field("time_format", it.timeFormat);
    field("day_order", it.dayOrder);
    field("century_start", it.centuryStart);
    field("text_columns", it.textColumns);
    field("missing_spellings", it.missingSpellings);
    field("fill_values", it.fillValues);
    field("lenient", it.lenient);
    field("keep_file_order", it.keepFileOrder);
    field("gaps", it.gaps);
    field("encoding_name", it.encodingName);
    field("sheet", it.sheet);
    field("layout", it.layout);
    field("where", it.where);
    field("earlier_guesses", it.earlierGuesses);
    field("sample_rate", it.sampleRate);
    field("start_time", it.startTime);
}

void fields(Is<ProfileSpec> auto& it, auto& field) {
    field("kind", it.kind);
    field("metric", it.metric);
    field("neighbours", it.neighbours);
    field("threshold", it.threshold);
    field("summary_rows", it.summaryRows);
    field("summary_columns", it.summaryColumns);
}

void fields(Is<kernels::MatrixSummary::Cell> auto& it, auto& field) {
    field("distance", it.distance);
    field("position", it.position);
    field("index", it.index);
}

void fields(Is<kernels::MatrixSummary> auto& it, auto& field) {
    field("rows", it.rows);
    field("columns", it.columns);
    field("cells", it.cells);
}

void fields(Is<Profile> auto& it, auto& field) {
    field("distance", it.distance);
    field("index", it.index);
    field("neighbours", it.neighbours);
    field("sum", it.sum);
    field("summary", it.summary);
}

void fields(Is<kernels::PathCounts> auto& it, auto& field) {
    field("sieve_pairs", it.sievePairs);
    field("diagonal_pairs", it.diagonalPairs);
    field("index_pairs", it.indexPairs);
    field("scouted_pairs", it.scoutedPairs);
    field("followed_pairs", it.followedPairs);
    field("screen_hits", it.screenHits);
    field("direct_sums", it.directSums);
    field("redone_tiles", it.redoneTiles);
    field("worst_bound_use", it.worstBoundUse);
}

void fields(Is<kernels::Device> auto& it, auto& field) {
    field("id", it.id);
    field("kind", it.kind);
    field("name", it.name);
}

void fields(Is<kernels::Variant> auto& it, auto& field) {
    field("id", it.id);
    field("family", it.family);
    field("exact", it.exact);
}

void fields(Is<ProfilePlan> auto& it, auto& field) {
    field("device", it.device);
    field("variant", it.variant);
    field("block_size", it.blockSize);
    field("source", it.source);
}

void fields(Is<ProfileResult> auto& it, auto& field) {
    field("profile", it.profile);
    field("window", it.window);
    field("self_join", it.selfJoin);
    field("spec", it.spec);
    field("complete", it.complete);
    field("plan", it.plan);
    field("paths", it.paths);
    field("seconds", it.seconds);
    field("notices", it.notices);
}

void fields(Is<Curve> auto& it, auto& field) {
    field("name", it.name);
    field("values", it.values);
    field("over_series", it.overSeries);
    field("window", it.window);
}

} // namespace refrain::stored

// Tables that hold several series, told apart by an id in each row.
#pragma once

#include "engine/io/ReadTable.h"
#include "engine/io/read/detect/Layout.h"
#include "engine/io/read/parse/Labels.h"

#include <span>

namespace refrain::io {

/// By its name. A column of numbers named "signal" or "sensor" is a measurement.
bool namesSeries(const Field& field);

/// The fields that may tell series apart, the likeliest first. Empty when the table is plainly one series. The table is
/// in file order, with a column for each field.
std::vector<std::size_t> likelyIdFields(const Table& table, const Layout& layout);

/// If some of those fields do, keeps the rows of the first id, and adds columns for each other id that has the same
/// times. `labels` has one entry for each of `layout.labelFields`.
void splitLongTable(ImportResult& result, const Layout& layout, std::span<const Labels> labels,
                    const ImportLimits& limits);

} // namespace refrain::io

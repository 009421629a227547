// The parameters and the wording that several analyses share.
#pragma once

#include "engine/core/Words.h"
#include "engine/profile/search/MotifsAndDiscords.h"
#include "engine/study/Analysis.h"

namespace refrain::analyses {

inline constexpr std::int64_t maxCounted = 1000;

Parameter windowParameter();
Parameter topParameter(std::int64_t count);
Parameter includeConstantParameter();
Parameter maskParameter();

/// `parameters`, and then the three masks.
std::vector<Parameter> withMasks(std::vector<Parameter> parameters);

/// `parameters`, and then the two that widen an analysis to several columns.
std::vector<Parameter> withColumns(std::vector<Parameter> parameters);

/// What only the anomaly list takes: the rows and the recording that are known to be normal, the anomalies that are
/// rejected, and whether it may be cut.
std::vector<Parameter> normalParameters();

/// Finding::value, as the distance to the match.
Field distance();

/// Adds to the summary how much is missing, since that is never ranked.
void mentionMissingData(const Series& series, Result& result);

/// Each over its normal match.
void addDiscordFindings(Result& result, std::string_view prefix, std::span<const Discord> discords);

/// Those among `chosen`, or all when it is empty, in file order.
std::vector<std::size_t> numericColumns(const Table& table, const std::vector<std::size_t>& chosen = {});

/// Those that withColumns() asks for. Empty for the series alone.
std::vector<std::size_t> columnsInScope(const Inputs& inputs);

/// Of those columns over the series' rows, or of the series alone when there are none.
std::vector<std::span<const double>> valuesOf(const Series& series, std::span<const std::size_t> columns);

/// Those of `other` that have the names of these `columns`. Throws InputError when it lacks one.
std::vector<std::size_t> sameColumnsIn(const Series& other, const Series& series, std::span<const std::size_t> columns);

/// The `columns` at these places. Empty when there are none.
std::vector<std::size_t> columnsAt(std::span<const std::size_t> columns, std::span<const std::size_t> places);

/// The places among `Inputs::others` of one list of series, without the series itself.
std::vector<std::size_t> othersNamed(const Inputs& inputs, const Recipe& recipe, std::string_view list);

/// Says that the finding's position is in one of `Inputs::others`.
void placeInOther(Finding& finding, const Inputs& inputs, std::size_t other);

} // namespace refrain::analyses

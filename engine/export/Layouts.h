// Detail: the layouts behind writeResult(), their shared pieces, and the document of `analyze`.
#pragma once

#include "engine/analyses/MainLists.h"
#include "engine/export/JsonParts.h"
#include "engine/export/ResultExport.h"
#include "engine/output/Sheet.h"

namespace refrain {

/// The findings, as CSV and workbooks hold them.
Sheet entrySheet(const Series& series, const Result& result);
Sheet motifSheet(const Series& series, const Series& neighbours, const Result& motifs);
Sheet anomalySheet(const Series& series, const Result& anomalies);

Sheet eventSheet(const Series& series, const Result& events);

/// Whether withEventLabels() had any events to give it.
bool hasEventLabels(const Result& result);
/// The columns `event_label` and `verdict` if so, and the members of the same names.
void addEventColumns(Sheet& sheet, const Result& result, bool rowPerOccurrence = false);
void writeEventMembers(JsonWriter& json, const Finding& finding);
void writeEventList(std::ostream& out, ExportFormat format, const Series& series, const Result& events);

/// `format` is not JSON.
void writeSheet(std::ostream& out, ExportFormat format, const Sheet& sheet);

void writeEntries(std::ostream& out, ExportFormat format, const Series& series, const Result& result,
                  const ResultExportOptions& options);

/// A motif's matches lie in `neighbours`, which is `series` for a self-join.
void writeMotifList(std::ostream& out, ExportFormat format, const Series& series, const Series& neighbours,
                    const Result& motifs);

void writeRankedAnomalies(std::ostream& out, ExportFormat format, const Series& series, const Result& anomalies);

/// One JSON document with the motifs, discords, anomalies and regimes, and how the profile was computed.
/// `writeAnomalies` adds the members for those.
void writeOverviewJson(std::ostream& out, const Series& series, const ProfileResult& profile, const ProfileLists& lists,
                       const std::function<void(JsonWriter&)>& writeAnomalies, std::span<const std::int64_t> regimes,
                       const std::vector<std::string>& notices, std::span<const RegimeStretch> stretches = {});

/// Opens the document, and writes the members that say which profile a list is from.
void beginListDocument(JsonWriter& json, const Series& series, const Result& list);

/// The members `anomalies` and `anomaly_windows`.
void writeAnomalyMembers(JsonWriter& json, const Series& series, const Result& anomalies);

/// Nothing when there are none.
void writeStretchesMember(JsonWriter& json, const Series& series, std::span<const RegimeStretch> stretches);

/// The cells `time,end_time,source_row`, and the members of the same names.
void addTimeCells(std::vector<SheetCell>& row, const Series& series, RowRange rows);
void writeTimeMembers(JsonWriter& json, const Series& series, RowRange rows);

} // namespace refrain

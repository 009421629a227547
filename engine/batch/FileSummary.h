// One row of a batch's table: the best of what `analyze` finds in a file.
#pragma once

#include "engine/batch/OddFiles.h"
#include "engine/export/ProfileExport.h"
#include "engine/profile/Task.h"
#include "engine/study/Finding.h"

namespace refrain {

struct FileSummary {
    std::string file;
    std::string error = {}; ///< Why the file has no findings; empty when it was analysed.
    std::string column = {};
    std::int64_t rows = 0;
    std::int64_t window = 0;
    std::optional<Finding> motif = std::nullopt;
    std::string motifTime = {};
    std::optional<Finding> anomaly = std::nullopt;
    std::string anomalyTime = {};
    std::vector<std::int64_t> regimes = {}; ///< The clear boundaries.
    std::vector<std::string> notices = {};
    std::string anomalyEndTime = {};
    std::string firstSeenIn = {}; ///< The anomaly's columns, in the order in which they show it.
    std::vector<double> sketch =
        {}; ///< The least and the greatest of each of some even parts, in the anomaly's column.
    std::vector<ColumnTraits> traits = {};    ///< Empty when there is a normal file, which is the better measure.
    double oddness = 0;                       ///< Among the files, by compareFiles(). Above 1 is odd.
    std::vector<std::string> oddReasons = {}; ///< One for each odd column, the oddest first.
    std::size_t oddest = 0;                   ///< That one's place among the traits.

    [[nodiscard]] bool isOdd() const { return !oddReasons.empty(); }
    [[nodiscard]] bool isConfident() const { return anomaly && cellOr(anomaly->cells, "confident", false); }
    /// Of the column that has most to show.
    [[nodiscard]] const std::vector<double>& shownSketch() const {
        return isOdd() && !isConfident() ? traits[oddest].sketch : sketch;
    }
};

struct SurveyOptions {
    std::optional<std::int64_t> window = std::nullopt; ///< The motif is its closest pair. Absent for the best set.
    std::vector<std::size_t> columns = {};             ///< To search together. Empty for the series alone.
    std::optional<Series> normal = std::nullopt;       ///< The reference for anomalies. Its columns are found by name.
};

FileSummary surveyFile(const std::string& file, const Series& series, const SurveyOptions& options,
                       const Task& task = {});

/// The odd files first, then the highest anomaly scores, and the files with none last.
void rankFiles(std::vector<FileSummary>& summaries);

/// One row or object a file. docs/using/reference/keys.md lists the columns.
void writeBatch(std::ostream& out, ExportFormat format, std::span<const FileSummary> summaries);

} // namespace refrain

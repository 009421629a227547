#include "engine/batch/FileSummary.h"

#include "engine/analysis/Regimes.h"

namespace refrain {

FileSummary summarise(const std::string& file, const Series& series, std::int64_t window, const Task& task) {
    constexpr double profileShare = 0.1;
    const ProfileResult result = runJoin(series.values(), std::nullopt, window, {}, task.part(0, profileShare));
    const Findings findings = pickFindings(series.values(), result, {.top = 1}, task.stop);
    const AnomalyList list =
        findAnomalies(series, {.top = 1, .window = window, .profile = &result}, task.part(profileShare, 1));

    FileSummary summary{.file = file, .column = series.name(), .rows = series.size(), .window = window};
    if (!findings.motifs.empty()) {
        summary.motif = findings.motifs.front();
        summary.motifTime = series.timeText(findings.motifs.front().positions.front());
    }
    if (!list.anomalies.empty()) {
        summary.anomaly = list.anomalies.front();
        summary.anomalyTime = series.timeText(list.anomalies.front().position);
    }
    summary.regimes = findRegimes(series.values(), window, result.profile, std::nullopt, task.stop).boundaries;
    for (const std::vector<std::string>* notices : {&series.table().notices, &result.notices, &list.notices}) {
        summary.notices.insert(summary.notices.end(), notices->begin(), notices->end());
    }
    return summary;
}

} // namespace refrain

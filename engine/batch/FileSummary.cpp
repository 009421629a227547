#include "engine/batch/FileSummary.h"

#include "engine/analyses/Overview.h"

namespace refrain {

FileSummary summarise(const std::string& file, const Series& series, std::int64_t window, const Task& task) {
    Study study;
    study.select(defOf(study.addSource(sourceOf(series)), series));
    Settings settings;
    settings.set(setting::window, window);
    settings.set(setting::top, std::int64_t{1});
    const Overview overview = runOverview(study, settings, {.wantsMatches = false}, task);

    FileSummary summary{.file = file, .column = series.name(), .rows = series.size(), .window = window};
    for (const Finding& motif : overview.lists.motifs.findings) {
        summary.motif = {motif.starts(), motif.value};
        summary.motifTime = series.timeText(motif.position);
    }
    for (const Finding& top : overview.anomalies->findings) {
        summary.anomaly = {top.position, top.length, top.value, top.evidence, top.reasons, top.rarity};
        summary.anomalyTime = series.timeText(top.position);
    }
    summary.regimes = overview.regimes->positions();
    summary.notices = series.table().notices;
    const std::vector<std::string> notices = overview.notices();
    summary.notices.insert(summary.notices.end(), notices.begin(), notices.end());
    return summary;
}

} // namespace refrain

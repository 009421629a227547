#include "engine/batch/FileSummary.h"

#include "engine/algorithms/SuggestWindow.h"
#include "engine/analyses/Overview.h"

#include <ranges>

namespace refrain {
namespace {

FileSummary summariseWith(const std::string& file, const Series& series, std::int64_t window, Settings settings,
                          const Task& task) {
    Study study;
    study.select(defOf(study.addSource(sourceOf(series)), series));
    settings.set(setting::window, window);
    const Overview overview = runOverview(study, settings, {.wantsMatches = false}, task);

    FileSummary summary{.file = file, .column = series.name(), .rows = series.size(), .window = window};
    for (const Finding& motif : overview.lists.motifs.findings | std::views::take(1)) {
        summary.motif = {motif.starts(), motif.value};
        summary.motifLength = motif.length;
        summary.motifTime = series.timeText(motif.position);
    }
    for (const Finding& top : overview.anomalies->findings | std::views::take(1)) {
        summary.anomaly = {top.position, top.length, top.value, top.evidence, top.reasons, top.rarity};
        summary.anomalyTime = series.timeText(top.position);
    }
    summary.regimes = overview.regimes->positions();
    summary.notices = series.table().notices;
    const std::vector<std::string> notices = overview.notices();
    summary.notices.insert(summary.notices.end(), notices.begin(), notices.end());
    return summary;
}

} // namespace

FileSummary summarise(const std::string& file, const Series& series, std::int64_t window, const Task& task) {
    return summariseWith(file, series, window, {}, task);
}

FileSummary summariseUnaided(const std::string& file, const Series& series, const Task& task) {
    Settings settings;
    settings.set(setting::anyLength, true);
    return summariseWith(file, series, suggestWindow(series.values()).window, settings, task);
}

} // namespace refrain

#include "engine/batch/FileSummary.h"

#include "engine/analyses/Analyses.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace refrain {
namespace {

std::vector<double> sketchOf(std::span<const double> values, std::size_t most) {
    const std::size_t parts = std::min(values.size(), most);
    std::vector<double> sketch(2 * parts, std::nan(""));
    for (std::size_t row = 0; row < values.size(); ++row) {
        const std::size_t low = 2 * (row * parts / values.size());
        sketch[low] = std::fmin(sketch[low], values[row]);
        sketch[low + 1] = std::fmax(sketch[low + 1], values[row]);
    }
    return sketch;
}

} // namespace

FileSummary surveyFile(const std::string& file, const Series& series, const SurveyOptions& options, const Task& task) {
    Study study;
    study.select(defOf(study.addSource(sourceOf(series)), series));
    Settings settings;
    settings.set(setting::window, options.window);
    settings.set(setting::columns, options.columns);
    if (options.normal) {
        settings.set(setting::normalFile,
                     defOf(study.addSource(sourceOf(*options.normal)), counterpartOf(series, *options.normal)));
    }
    const auto found = runAndKeep(study, analysisNamed("analyze"), settings, task, [](Inputs& inputs) {
        inputs.wantsMatches = false;
        inputs.leftOut = "profile";
    });

    FileSummary summary{.file = file, .column = series.name(), .rows = series.size(), .window = found->window};
    for (const Finding& motif : found->part("motifs")->findings | std::views::take(1)) {
        summary.motif = motif;
        summary.motifTime = series.timeText(motif.position);
    }
    std::size_t sketched = series.column();
    for (const Finding& top : found->part("anomalies")->findings | std::views::take(1)) {
        summary.anomaly = top;
        summary.anomalyEndTime = series.timeText(top.rows().end - 1);
        summary.firstSeenIn = onsetsText(series, top);
        sketched = top.columnIn(series);
        summary.anomalyTime = series.timeText(top.position);
    }
    summary.sketch = sketchOf(series.withColumn(sketched).values(), 400);
    if (!options.normal) {
        for (const std::size_t column : options.columns.empty() ? std::vector{series.column()} : options.columns) {
            summary.traits.push_back(traitsOf(series.withColumn(column)));
            summary.traits.back().sketch = sketchOf(series.withColumn(column).values(), 100);
        }
    }
    summary.regimes = found->part("regimes")->positions();
    summary.notices.assign(series.table().notices.begin(), series.table().notices.end());
    summary.notices.insert(summary.notices.end(), found->notices.begin(), found->notices.end());
    return summary;
}

void rankFiles(std::vector<FileSummary>& summaries) {
    std::ranges::stable_sort(summaries, std::greater(), [](const FileSummary& each) {
        return std::pair(std::max(each.oddness, 1.0), each.anomaly ? each.anomaly->value : -HUGE_VAL);
    });
}

} // namespace refrain

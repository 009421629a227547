// The table of analyses, and how one is run on a study.
//
//     const auto regimes = runAnalysis(study, recipeFor(study, series, "regimes", {{{"regimes", std::int64_t{3}}}}));
#pragma once

#include "engine/study/Analysis.h"
#include "engine/study/Study.h"

namespace refrain {

/// The two main lists.
inline constexpr std::string_view motifsId = "motifs";
inline constexpr std::string_view anomaliesId = "anomalies";

inline constexpr std::string_view eventsId = "events";
inline constexpr std::string_view eventCountsId = "counts";

std::span<const Analysis> allAnalyses();

/// Null when there is none.
const Analysis* findAnalysis(std::string_view id);

/// Throws InputError when there is none.
const Analysis& analysisNamed(std::string_view id);

/// What the study asks of an analysis on one series: the series' settings, then the analysis's own if it is open, then
/// `given`. Throws InputError for a value that cannot be used.
Recipe recipeFor(const Study& study, const SeriesDef& series, std::string_view analysis, const Settings& given = {});

/// Throws InputError when a file that the recipe needs could not be read.
Inputs inputsFor(const Study& study, const Recipe& recipe);

/// `inputs` are those of inputsFor(), which the caller may add to. A window that is not set is the suggested one.
Result runAnalysis(const Recipe& recipe, Inputs inputs, const Task& task = {});

/// The study's result if it has this recipe, and otherwise a new one.
std::shared_ptr<const Result> runAnalysis(const Study& study, const Recipe& recipe, const Task& task = {});

} // namespace refrain

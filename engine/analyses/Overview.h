// Detail: the first look at a series, which `analyze` and a batch share: its motifs, anomalies and regimes.
#pragma once

#include "engine/analyses/Analyses.h"
#include "engine/analyses/MainLists.h"

namespace refrain {

struct Overview {
    std::shared_ptr<const ProfileResult> profile;
    ProfileLists lists;
    std::shared_ptr<const Result> anomalies; ///< Null when they were not asked for.
    std::shared_ptr<const Result> regimes;

    /// Those of the profile, and then of each list.
    [[nodiscard]] std::vector<std::string> notices() const;
};

struct OverviewOptions {
    std::shared_ptr<const ProfileResult> profile = {}; ///< One that was computed in a way of the caller's own.
    bool withAnomalies = true;
    bool wantsMatches = true; ///< As in Inputs.
};

/// Those of the motifs and the regimes, and what is normal.
std::vector<Parameter> overviewParameters();

/// A window that nobody asked for does not fix the motifs' length.
void setSuggestedWindow(Settings& settings, std::int64_t window);

/// Of the current series, by default with the suggested window. The study takes over `settings` and keeps the results.
Overview runOverview(Study& study, Settings settings, const OverviewOptions& options, Task task);

/// Ranks the anomalies again for each series whose list is missing or out of date, if they are open in the study and
/// the series has its profile.
void updateAnomalyLists(Study& study, Task task);

} // namespace refrain

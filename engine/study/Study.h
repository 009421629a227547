// What the analyst is working on: what a project holds, and what undo steps through. A plain value, cheap to copy.
//
//     Study study;
//     const SeriesDef series = study.addSeries(sourceOf(data, options, table));
//     study.keep(runAnalysis(study, recipeFor(study, series, "anomalies")));
#pragma once

#include "engine/profile/Readout.h"
#include "engine/study/Annotations.h"
#include "engine/study/Memo.h"
#include "engine/study/ReportPlan.h"
#include "engine/study/Result.h"

namespace refrain {

/// The profile that a series is shown with. Its window and its second series are among the settings.
struct ProfileChoice {
    ProfileSpec spec = {};
    Precision precision = Precision::Double;
    Readout readout = Readout::Distance;

    bool operator==(const ProfileChoice&) const = default;
};

inline constexpr std::int64_t usualTop = 5;

struct StudySeries {
    SeriesDef def;
    Settings settings = {{{std::string(setting::top), usualTop}}}; ///< Without those that are annotations.
    ProfileChoice profile = {};

    bool operator==(const StudySeries&) const = default;
};

/// It follows whichever series is current.
struct OpenAnalysis {
    std::string id;
    Settings settings = {}; ///< Its own.

    bool operator==(const OpenAnalysis&) const = default;
};

struct KeptProfile {
    SeriesDef series;
    std::optional<SeriesDef> against;
    std::shared_ptr<const ProfileResult> result;
};

struct Study {
    std::vector<Source> sources;
    std::vector<StudySeries> series;
    std::size_t current = 0; ///< Among `series`.
    std::vector<Annotation> annotations;
    std::vector<OpenAnalysis> analyses;

    // What has been computed: the latest profile of each series, and its latest result of each analysis.
    std::vector<KeptProfile> profiles;
    std::vector<std::shared_ptr<const Result>> results;

    ReportPlan report = {};

    std::shared_ptr<Memos> memos = std::make_shared<Memos>(); ///< Shared by its copies, and never saved.

    /// Each throws InputError when the study has none such.
    [[nodiscard]] const Source& source(SourceId id) const;
    [[nodiscard]] Source& source(SourceId id);
    [[nodiscard]] const StudySeries& entry(const SeriesDef& def) const;
    [[nodiscard]] StudySeries& entry(const SeriesDef& def);
    [[nodiscard]] const StudySeries& currentSeries() const;
    [[nodiscard]] StudySeries& currentSeries();

    /// Throws InputError when its file could not be read.
    [[nodiscard]] Series seriesOf(const SeriesDef& def) const;

    /// One that the study has already stays as it is, and also stands for the same file with no options or steps.
    /// Any other way to read a file is a further source, which shares its annotations.
    SourceId addSource(Source added);

    /// The same file read another way, or the file where it now lies. Its series follow their columns' names, its
    /// annotations their stretches, and its results are dropped.
    void replaceSource(SourceId id, Source replacement);

    /// Makes it the current one, and adds it if it is new.
    StudySeries& select(const SeriesDef& def);

    /// Adds the source, and selects the column that Table::findColumn() gives.
    SeriesDef addSeries(Source added, std::string_view column = {});

    /// Its file's annotations stay.
    void removeSeries(const SeriesDef& def);

    /// The series' settings with its masks, dismissals and normal range.
    [[nodiscard]] Settings settingsOf(const SeriesDef& def) const;

    /// Takes over those of `settings` that belong to a series. Ranges are added to the annotations.
    void applySettings(const SeriesDef& def, const Settings& settings);

    /// Null when it is not open.
    [[nodiscard]] const OpenAnalysis* opened(std::string_view id) const;
    OpenAnalysis& open(std::string_view id);
    void close(std::string_view id);

    /// Each is null when there is none. It may be out of date: compare its recipe, or use currentProfile().
    [[nodiscard]] std::shared_ptr<const Result> result(const SeriesDef& def, std::string_view analysis) const;
    [[nodiscard]] const KeptProfile* profile(const SeriesDef& def) const;

    /// Null unless the kept profile is the one that the series' settings ask for.
    [[nodiscard]] std::shared_ptr<const ProfileResult> currentProfile(const SeriesDef& def) const;

    void keep(std::shared_ptr<const Result> computed);
    void keep(KeptProfile computed);

    /// Keeps it, and makes its series' settings ask for it.
    void adopt(KeptProfile computed);

    /// Drops all that was computed from the source.
    void forgetResults(SourceId id);

    /// Whether all but what has been computed is the same.
    [[nodiscard]] bool saysTheSameAs(const Study& other) const;
};

/// Visits every SeriesDef outside the results and profiles, also those within settings.
void forEachSeriesDef(Study& study, const std::function<void(SeriesDef&)>& visit);

/// Makes the series of a source name columns and rows that its table has.
void followColumns(Study& study, SourceId id);

/// The complete, exact, nearest-neighbour self-join by shape, which the anomaly list builds on.
bool isOrdinaryProfile(const ProfileResult& profile);

/// The same, though it need not be complete yet.
bool isOrdinaryJob(const ProfileResult& profile);

} // namespace refrain

// What every analysis gives: tables of findings, and curves. Its analysis declares their fields, so one list, one
// export for each format, one project and one report serve them all.
#pragma once

#include "engine/study/Finding.h"
#include "engine/study/Settings.h"

#include <any>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace refrain {

/// All that decides a result. One that has the same recipe need not be computed again.
struct Recipe {
    std::string analysis;
    SeriesDef series = {};
    Settings settings = {};

    /// The second series, which the settings may name.
    [[nodiscard]] std::optional<SeriesDef> other() const;

    /// Those of every list of series in the settings.
    [[nodiscard]] std::vector<SeriesDef> others() const;

    bool operator==(const Recipe&) const = default;
};

struct Curve {
    std::string name;
    std::vector<double> values; ///< From position 0.
    bool overSeries = false;    ///< In the series' own units.
    /// Above 0 for a row of a heat map over windows, whose values stand for equal parts of the series.
    std::int64_t window = 0;
};

/// How unusual each row is: 0 or more, and NaN where it is masked.
struct RowScores {
    std::vector<double> rows;
    std::vector<std::vector<double>> columns = {}; ///< One for each of Result::channels, or none.
    double threshold = 0;                          ///< A finding is confident from this score.

    /// The one of `stretch` that scores highest. Of several, the middle one of the first run.
    [[nodiscard]] std::int64_t peakIn(RowRange stretch) const;

    /// The top of a plot whose scores reach `highest`. A gross fault goes beyond it, or the threshold could not be
    /// read.
    [[nodiscard]] double topOfPlot(double highest) const {
        return std::fmin(std::fmax(highest, 1.25 * threshold), 5 * threshold);
    }

    /// How strongly a score is shaded: 0 up to half the threshold, and 1 from twice the threshold.
    [[nodiscard]] double shadeOf(double score) const {
        return std::fmin(std::fmax((score / threshold - 0.5) / 1.5, 0), 1);
    }
};

struct Result {
    Recipe recipe;
    std::int64_t window = 0; ///< 0 when it has none.
    std::string summary = {};
    std::vector<std::string> notices = {};

    std::vector<Finding> findings = {};
    std::map<std::string, std::vector<Finding>, std::less<>> tables = {}; ///< Further ones, by their keys.
    Cells cells = {};                                                     ///< What is about the whole result.
    std::vector<Curve> curves = {};
    std::vector<std::size_t> channels = {};       ///< The columns to draw in place of the series.
    std::shared_ptr<const RowScores> scores = {}; ///< May be null. Shared, since results are copied and these are long.

    ProfileSpec spec = {};    ///< Of the profile behind the distances.
    bool selfJoin = true;     ///< Likewise.
    bool approximate = false; ///< That profile is a draft, or was computed in single precision.
    bool isPicked = false;    ///< The findings are windows of that profile, and their values its distances.

    // A project stores none of these with the result.
    std::vector<std::shared_ptr<const Result>> parts = {}; ///< Those of Analysis::parts.
    std::shared_ptr<const ProfileResult> profile = {};     ///< The one that the parts share.
    std::any reusable = {};                                ///< Spares the next run on this series some work.

    [[nodiscard]] std::vector<std::int64_t> positions() const;

    /// Adds `finding`, labelled with `prefix` and the next number: "A1", "A2".
    Finding& add(std::string_view prefix, Finding finding);

    /// Empty when there is none.
    [[nodiscard]] std::span<const Finding> table(std::string_view name) const;

    /// The groups of like findings. Each row is a typical member, and its matches are the others, aligned with it.
    [[nodiscard]] std::span<const Finding> kinds() const { return table("kinds"); }

    /// The members of one of those.
    [[nodiscard]] std::vector<Finding> ofKind(std::string_view label) const;

    /// Null when there is none.
    [[nodiscard]] const Result* part(std::string_view analysis) const;

    /// Whether the curves are the rows of a heat map, the shortest window first.
    [[nodiscard]] bool hasWindowMap() const { return !curves.empty() && curves[0].window > 0; }
};

} // namespace refrain

// What every analysis gives, so that one list, export, project and report serve them all.
#pragma once

#include "engine/algorithms/Calendar.h"
#include "engine/algorithms/PanProfile.h"
#include "engine/anomalies/Anomalies.h"
#include "engine/forecast/Training.h"
#include "engine/regimes/Segmentation.h"
#include "engine/study/Annotations.h"
#include "engine/study/Curve.h"
#include "engine/study/Settings.h"

namespace refrain {

enum class FindingKind { Repeat, Anomaly, Plain };

/// What the analyst has said of a finding, through an event on it.
struct EventMark {
    std::string label;
    Verdict verdict = Verdict::Open;
};

/// A stretch of the series, and what was found there.
struct Finding {
    std::string label;
    FindingKind kind = FindingKind::Plain;
    std::int64_t position = 0;
    std::int64_t length = 0;
    double value = 0;
    std::vector<std::string> reasons = {};
    std::vector<std::int64_t> matches = {};           ///< Where the stretches that it is compared with start.
    bool matchesAreElsewhere = false;                 ///< They lie in the other series.
    std::vector<std::size_t> channels = {};           ///< The columns that take part together, the most telling first.
    std::optional<std::size_t> column = std::nullopt; ///< The one that it lies in, when that may not be the series'.
    std::vector<Evidence> evidence = {};              ///< Of an anomaly: one for each reason.
    double rarity = 0;
    /// When it is not on this series: the name of its file. `position` is then in that file, and `matches` are here.
    std::string outside = {};
    bool confident = false; ///< Of an anomaly or a motif set: unlikely to be chance.
    double tightness = 0;   ///< Of a motif set: the mean correlation of its occurrences with the most typical one.
    std::optional<std::size_t> other = std::nullopt; ///< Of one that is outside: which of Recipe::others() it lies in.
    std::string outsideTime = {};                    ///< And its time there.
    std::vector<std::int64_t> onsets = {};           ///< Of an anomaly: where it starts in each of `channels`.
    std::vector<std::optional<EventMark>> events =
        {}; ///< From withEventLabels(): one for each of starts(). Is not saved.
    double timesUsual = std::numeric_limits<double>::quiet_NaN(); ///< Of an event: its interval over those around it.

    [[nodiscard]] RowRange rows() const { return {position, position + length}; }

    /// Its own position, and then its matches.
    [[nodiscard]] std::vector<std::int64_t> starts() const;

    [[nodiscard]] std::optional<EventMark> eventAt(std::size_t occurrence) const {
        return occurrence < events.size() ? events[occurrence] : std::nullopt;
    }
    /// `channels` in the order in which they show it.
    [[nodiscard]] std::vector<std::size_t> channelsByOnset() const;
    /// The reasons, as one text.
    [[nodiscard]] std::string detail() const;

    /// The column whose values show it.
    [[nodiscard]] std::size_t columnIn(const Series& series) const;
};

/// The labels of channelsByOnset(): "flow, pressure".
std::string onsetsText(const Series& series, const Finding& finding);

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

struct Result {
    Recipe recipe;
    std::int64_t window = 0; ///< 0 when it has none.
    std::string summary = {};
    std::string valueName = {}; ///< Empty when the findings have no value.
    std::vector<Finding> findings = {};
    std::vector<Curve> curves = {};
    std::vector<std::string> notices = {};

    ProfileSpec spec = {};    ///< Of the profile behind the distances.
    bool selfJoin = true;     ///< Likewise.
    bool approximate = false; ///< That profile was computed in single precision.

    std::vector<std::size_t> channels = {}; ///< The columns to draw in place of the series.
    std::vector<std::int64_t> windows = {}; ///< Those that the anomaly detectors used.
    std::vector<PanRow> pan = {};
    std::vector<LossPoint> loss = {};
    std::string model = {};                        ///< From modelToBytes().
    std::shared_ptr<const Forecast> forecast = {}; ///< Spares the next run on this series a training. Is not saved.
    std::vector<RegimeStretch> stretches = {};
    bool areSets = false; ///< Its motifs are sets with lengths of their own, and not a profile's pairs.
    Calendar calendar = {};

    [[nodiscard]] std::vector<std::int64_t> positions() const;

    /// Adds `finding`, labelled with `prefix` and the next number: "A1", "A2".
    Finding& add(std::string_view prefix, Finding finding);
};

} // namespace refrain

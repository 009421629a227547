#include "engine/analyses/anomalies/Anomalies.h"

#include "engine/analyses/anomalies/Readings.h"
#include "engine/analyses/anomalies/Reasons.h"
#include "engine/analyses/anomalies/Relations.h"
#include "engine/analyses/anomalies/SearchInput.h"
#include "engine/analyses/anomalies/Weights.h"
#include "engine/analyses/forecast/Training.h"
#include "engine/profile/InParallel.h"
#include "engine/series/SuggestWindow.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>

namespace refrain {
namespace {

using namespace anomalies;

/// Of the progress.
constexpr double forecastShare = 0.5;
constexpr double firstListShare = 0.25;

/// From this many rows a search takes long enough for a first list.
constexpr std::int64_t longSeries = 50'000;

/// A fault in one column also breaks its relations, and is better named for what it is.
constexpr double relationWeight = 0.8;

/// Another column takes part in an entry when it scores this share of the leading one, and more than chance would.
constexpr double minColumnShare = 0.4;
constexpr double minColumnScore = 3;
constexpr std::size_t maxReasons = 6;

/// A fault lasts from the first column that clearly shows it to the last, as far as no other entry is in the way.
void widenOver(Anomaly& host, const Anomaly& part, std::span<const Anomaly> entries) {
    const RowRange both = hullOf(host.rows(), part.rows());
    const auto overlapping =
        std::ranges::count_if(entries, [&](const Anomaly& entry) { return overlap(both, entry.rows()); });
    if (part.score >= confidentScore && 3 * std::min(host.length, part.length) >= 2 * both.size() && overlapping == 1) {
        host.position = both.begin;
        host.length = both.size();
    }
}

/// Makes one entry of what the columns saw at the same time. The second adds half its score, the third a quarter.
std::vector<Anomaly> acrossColumns(std::vector<Anomaly> found) {
    std::ranges::stable_sort(found, std::greater(), &Anomaly::score);
    std::vector<Anomaly> merged;
    std::vector<std::pair<double, double>> scoreAndWeight;
    for (Anomaly& anomaly : found) {
        const auto host =
            std::ranges::find_if(merged, [&](const Anomaly& other) { return overlap(other.rows(), anomaly.rows()); });
        if (host == merged.end()) {
            scoreAndWeight.emplace_back(anomaly.score, 1);
            anomaly.onsets.assign(anomaly.columns.size(), anomaly.position);
            merged.push_back(std::move(anomaly));
            continue;
        }
        auto& [firstScore, weight] = scoreAndWeight[host - merged.begin()];
        if (anomaly.score < std::max(minColumnShare * firstScore, minColumnScore)) {
            continue;
        }
        const bool isRelation = anomaly.evidence.front().detector == Detector::Relation;
        const std::size_t known = host->columns.size();
        std::ranges::copy_if(anomaly.columns, std::back_inserter(host->columns), [&](std::size_t column) {
            return !isRelation && std::ranges::count(host->columns, column) == 0;
        });
        host->onsets.resize(host->columns.size(), anomaly.position);
        if (host->columns.size() > known) {
            host->score += (weight /= 2) * anomaly.score;
            widenOver(*host, anomaly, merged);
            if (host->reasons.size() < maxReasons) {
                host->reasons.push_back(anomaly.reasons.front());
                host->evidence.push_back(anomaly.evidence.front());
            }
        }
    }
    std::ranges::stable_sort(merged, std::greater(), &Anomaly::score);
    return merged;
}

class AnomalySearch {
public:
    AnomalySearch(const Series& series, const AnomalyOptions& options, std::int64_t window)
        : m_series(series), m_options(options), m_input(series, options),
          m_plan(series.size(), window, options.detectors, m_input.columns.size()), m_top(std::max(options.top, 0)) {
        m_list.windows = m_plan.windows;
    }

    /// Matches within the smallest blocks.
    AnomalyList runRoughly(const Task& task) {
        m_plan.maxPairs = 1;
        return run(task);
    }

    AnomalyList run(const Task& task) {
        const double split = m_plan.uses(Detector::Forecast) ? forecastShare : 0;
        const std::vector<double> surprise = split > 0 ? surpriseOf(task.part(0, split)) : std::vector<double>();
        const Task reading = task.part(split, 1);
        const std::vector<Relation> relations = m_plan.uses(Detector::Relation)
                                                    ? relationsAmong(m_input.values, m_input.rows, reading)
                                                    : std::vector<Relation>();
        const std::int64_t columns = std::ssize(m_input.columns);
        const std::int64_t parts = columns + std::ssize(relations);
        std::vector<std::vector<Anomaly>> found(parts);
        const auto search = [&](std::int64_t part, const Task& each) {
            found[part] = part < columns ? inColumn(part, surprise, each) : inRelation(relations[part - columns], each);
        };
        if (parts > 1 && m_series.size() < longSeries) {
            inParallel(reading, parts, m_input.rows.count, search);
        } else { // Each fills the cores by itself.
            const auto shareOf = [&](std::int64_t part) {
                return static_cast<double>(part) / static_cast<double>(parts);
            };
            for (std::int64_t part = 0; part < parts; ++part) {
                search(part, reading.part(shareOf(part), shareOf(part + 1)));
            }
        }
        for (std::vector<Anomaly>& some : found) {
            std::ranges::move(some, std::back_inserter(m_list.anomalies));
        }
        task.advance(1);
        m_list.anomalies = acrossColumns(std::move(m_list.anomalies));
        m_list.anomalies.resize(std::min<std::size_t>(m_list.anomalies.size(), m_top));
        judge();
        return std::move(m_list);
    }

private:
    [[nodiscard]] std::string nameAt(std::size_t at) const { return m_series.table().label(m_input.columns[at]); }

    /// Among many columns some always have a glitch.
    [[nodiscard]] double briefWeight() const { return 0.5 + 0.5 / static_cast<double>(m_input.columns.size()); }

    [[nodiscard]] std::vector<Anomaly> inColumn(std::size_t at, std::span<const double> surprise,
                                                const Task& task) const {
        const Signal signal(m_input.values[at], m_input.rows);
        const std::vector<Reading> readings =
            readingsOf(signal, m_plan, m_input.columns[at] == m_series.column() ? surprise : surprise.first(0),
                       m_options.memo.within(fmt::format("column {}", at)), task);
        const std::string where = m_input.columns.size() > 1 ? ", in " + nameAt(at) : "";
        std::vector<Anomaly> found;
        for (const Event& event : eventsOf(signal, readings, m_top, briefWeight())) {
            Anomaly& anomaly = found.emplace_back(describe(event, signal, where));
            anomaly.columns.assign(m_options.columns.empty() ? 0 : 1, m_input.columns[at]);
        }
        return found;
    }

    [[nodiscard]] std::vector<Anomaly> inRelation(const Relation& relation, const Task& task) const {
        const std::vector<double> values = relation.restOf(m_input.values);
        const Signal rest(values, m_input.rows);
        ReadingPlan plan = m_plan;
        plan.detectors = {Detector::Level, Detector::Spread, Detector::Plain};
        plan.maxPairs /= 4;
        std::vector<std::size_t> columns{m_input.columns[relation.column]};
        std::vector<std::string> partners;
        for (const std::size_t partner : relation.partners) {
            columns.push_back(m_input.columns[partner]);
            partners.push_back(nameAt(partner));
        }
        const Memo memo = m_options.memo.within(fmt::format("relation {}", relation.column));
        std::vector<Anomaly> found;
        for (const Event& event : eventsOf(rest, readingsOf(rest, plan, {}, memo, task), m_top, briefWeight())) {
            Anomaly anomaly =
                describeRelation(event, rest, nameAt(relation.column), fmt::to_string(fmt::join(partners, " and ")));
            anomaly.score *= relationWeight;
            anomaly.columns = columns;
            if (anomaly.evidence.front().timesUsual > 1.5) {
                found.push_back(std::move(anomaly));
            }
        }
        return found;
    }

    /// Empty when the forecaster cannot learn.
    std::vector<double> surpriseOf(const Task& task) {
        if (m_options.forecast == nullptr) {
            const TrainingResult trained = trainForecaster(m_series, {.device = task.device, .threads = task.threads},
                                                           {.onProgress = task.part(0, 0.9).onProgress}, task.stop);
            if (!trained.learned) {
                m_list.notices.emplace_back(
                    "The forecaster was left out: the series gives it too little to learn from.");
                return {};
            }
            m_list.notices.insert(m_list.notices.end(), trained.notices.begin(), trained.notices.end());
            m_list.forecast =
                std::make_shared<const Forecast>(computeForecast(m_series, trained.model, task.part(0.9, 1)));
        }
        const Forecast& forecast = m_list.forecast ? *m_list.forecast : *m_options.forecast;
        if (std::ssize(forecast.surprise) != m_series.size()) {
            throw std::invalid_argument("The forecast does not belong to this series. Compute it again.");
        }
        return forecast.surprise;
    }

    void judge() {
        for (Anomaly& anomaly : m_list.anomalies) {
            anomaly.rarity = rarityOf(anomaly.score);
            anomaly.confident = anomaly.score >= confidentScore;
        }
        if (m_list.anomalies.empty()) {
            m_list.notices.emplace_back(
                "There are no anomalies: every window is constant, masked, normal, holds a missing "
                "value, or has either an exact match or none at all.");
        } else if (!m_list.anomalies.front().confident) {
            m_list.notices.emplace_back("No anomaly stands out from the rest, so even the first may be chance.");
        }
    }

    const Series& m_series;
    const AnomalyOptions& m_options;
    SearchInput m_input;
    ReadingPlan m_plan;
    int m_top;
    AnomalyList m_list;
};

} // namespace

AnomalyList findAnomalies(const Series& series, const AnomalyOptions& options, const Task& task) {
    if (!options.window && series.size() < shortestWindow) {
        return {{}, {}, {fmt::format("There are no anomalies: the series has fewer than {} rows.", shortestWindow)}};
    }
    const std::int64_t window = options.window ? *options.window : suggestWindow(series.values()).window;
    checkWindow(window, series.size());
    // Once a search has ended, the memo makes the next one quicker than a first list.
    const bool isSlow = options.detectors.empty() && series.size() >= longSeries && !options.memo.has("ended");
    const double split = options.onFirstList && isSlow ? firstListShare : 0;
    if (split > 0) {
        options.onFirstList(AnomalySearch(series, options, window).runRoughly(task.part(0, split)));
    }
    AnomalyList list = AnomalySearch(series, options, window).run(task.part(split, 1));
    options.memo.once("ended", task.stop, [] { return true; });
    return list;
}

} // namespace refrain

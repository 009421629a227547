#include "engine/analyses/anomalies/Anomalies.h"

#include "engine/analyses/anomalies/Columns.h"
#include "engine/analyses/anomalies/Constants.h"
#include "engine/analyses/anomalies/Outages.h"
#include "engine/analyses/anomalies/Ranges.h"
#include "engine/analyses/anomalies/Reasons.h"
#include "engine/analyses/anomalies/Relations.h"
#include "engine/analyses/anomalies/SearchInput.h"
#include "engine/analyses/forecast/Training.h"
#include "engine/core/Errors.h"
#include "engine/profile/InParallel.h"
#include "engine/series/SuggestWindow.h"
#include "engine/series/WindowLength.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <map>
#include <stdexcept>

namespace refrain {
namespace {

using namespace anomalies;

/// Of the progress.
constexpr double forecastShare = 0.5;

constexpr std::size_t maxReasons = 6;

/// What the memo keeps of a column.
struct Searched {
    std::shared_ptr<const ColumnEntries> found;
    bool isConstant = false;
    bool hasTwoValues = false;
};

class AnomalySearch {
public:
    AnomalySearch(const Series& series, const AnomalyOptions& options, std::int64_t window)
        : m_series(series), m_options(options), m_input(series, options),
          m_plan(m_input.rows.count, window, options.detectors, m_input.columns.size()),
          m_kept(std::bit_ceil(std::max<unsigned>(std::max(options.top, 0), fewestEntries))),
          m_memo(options.memo.within(fmt::format("window {}, top {}", window, m_kept))), m_step(secondsPerRow(series)) {
        m_list.windows.assign(m_plan.lengths.begin() + 1, m_plan.lengths.end());
        m_list.threshold = confidentScore;
    }

    AnomalyList run(const Task& task) && {
        const double split = m_plan.uses(Detector::Forecast) ? forecastShare : 0;
        const std::vector<double> surprise = split > 0 ? surpriseOf(task.part(0, split)) : std::vector<double>();
        const std::vector<Origin> origins = originsOf(surprise, task.part(split, 1));
        Combined all = acrossColumns(origins, m_input.rows.judged);
        const auto confident =
            std::ranges::count_if(all.incidents, [](const Incident& each) { return each.score >= confidentScore; });
        all.incidents.resize(
            std::min<std::size_t>(all.incidents.size(), std::max<std::int64_t>({m_options.top, confident, 0})));
        m_ordinary = ordinaryRows(std::span(all.incidents).first(confident));
        for (const Incident& incident : all.incidents) {
            throwIfStopped(task.stop);
            if (!m_input.inSeries(incident.rows).empty()) {
                m_list.anomalies.push_back(anomalyOf(incident));
            }
        }
        m_list.scores = m_input.forSeries(std::move(all.scores));
        if (m_list.anomalies.empty()) {
            m_list.notices.emplace_back("There are no anomalies: every row is ordinary, masked, normal or missing.");
        } else if (confident == 0) {
            m_list.notices.emplace_back("No anomaly stands out from the rest, so even the first may be chance.");
        }
        task.advance(1);
        return std::move(m_list);
    }

private:
    [[nodiscard]] Searched search(std::span<const double> values, const ReadingPlan& plan,
                                  std::span<const double> surprise, const Task& task) const {
        const Signal signal(values, m_input.rows);
        const Reader reader(signal, plan, surprise);
        std::vector<Layer> layers =
            layersOf(reader, std::span(plan.lengths).first(signal.isConstant ? 0 : plan.lengths.size()),
                     m_input.rows.count, gainOf(m_plan), task.part(0, 0.9));
        ColumnEntries found = cutEntries(signal, std::move(layers),
                                         signal.isConstant ? std::vector<Stretch>() : reader.stretches(), m_kept, task);
        if (plan.uses(Detector::Outage)) {
            addOutages(signal, found);
        }
        return {std::make_shared<const ColumnEntries>(std::move(found)), signal.isConstant, signal.hasTwoValues};
    }

    std::vector<Origin> originsOf(std::span<const double> surprise, const Task& task) {
        const std::vector<Relation> relations = m_plan.uses(Detector::Relation)
                                                    ? relationsAmong(m_input.values, m_input.rows, task)
                                                    : std::vector<Relation>();
        ReadingPlan ofRelations = m_plan;
        ofRelations.detectors = {Detector::Level, Detector::Spread, Detector::Roughness, Detector::Spike};
        ofRelations.matches = false;
        const std::size_t columns = m_input.columns.size();
        std::vector<Searched> searched(columns + relations.size());
        const auto searchPart = [&](std::size_t part, const Task& each) {
            searched[part] = m_memo.once(std::to_string(part), task.stop, [&] {
                return part >= columns
                           ? search(relations[part - columns].restOf(m_input.values), ofRelations, {}, each)
                           : search(m_input.values[part], m_plan,
                                    m_input.columns[part] == m_series.column() ? surprise : surprise.first(0), each);
            });
        };
        if (std::ssize(searched) >= 4 * task.threadCount() || (columns > 1 && m_series.size() < 50'000)) {
            inParallel(task, std::ssize(searched), 8 * m_input.rows.count, searchPart);
        } else { // Each fills the cores by itself.
            const auto shareOf = [&](std::size_t part) {
                return static_cast<double>(part) / static_cast<double>(searched.size());
            };
            for (std::size_t part = 0; part < searched.size(); ++part) {
                searchPart(part, task.part(shareOf(part), shareOf(part + 1)));
            }
        }

        // Among many switches, some always flip.
        const auto switches = std::ranges::count_if(std::span(searched).first(columns), [](const Searched& each) {
            return each.hasTwoValues && !each.isConstant;
        });
        std::vector<Origin> origins;
        for (std::size_t part = 0; part < searched.size(); ++part) {
            const Searched& own = searched[part];
            if (part >= columns) {
                origins.push_back(
                    {relations[part - columns].column, relations[part - columns].partners, own.found, relationWeight});
                continue;
            }
            const double weight = own.isConstant ? 0 : (own.hasTwoValues ? 1 / std::sqrt(switches) : 1);
            origins.push_back({part, {}, own.found, weight});
            if (columns > 1) {
                m_list.columnScores.push_back(m_input.forSeries({own.found->scores.begin(), own.found->scores.end()}));
            }
        }
        return origins;
    }

    /// The normal rows, or else those outside the `confident` entries.
    [[nodiscard]] std::vector<RowRange> ordinaryRows(std::span<const Incident> confident) const {
        if (!m_input.rows.normal.empty()) {
            return m_input.rows.normal;
        }
        std::vector<RowRange> taken;
        std::ranges::transform(confident, std::back_inserter(taken), &Incident::rows);
        const std::vector<RowRange> rest = rowsOutside(std::move(taken), m_input.rows.count);
        return rest.empty() ? std::vector<RowRange>{{0, m_input.rows.count}} : rest;
    }

    [[nodiscard]] std::string nameAt(std::size_t at) const {
        const bool isNameless =
            m_input.columns.size() == 1 && m_series.table().columns[m_input.columns[at]].name.empty();
        return isNameless ? "The value" : m_series.table().label(m_input.columns[at]);
    }

    Reason reasonOf(const Part& part, RowRange rows) {
        const Sign& first = part.entry->signs.front();
        const std::string span =
            spanText(rows, m_series, m_step, first.feature == Feature::Outage ? std::llround(first.value) : 0);
        const std::size_t column = part.origin->column;
        if (part.origin->partners.empty()) {
            return m_describers.try_emplace(column, nameAt(column), m_input.values[column], m_ordinary)
                .first->second.describe(*part.entry, span);
        }
        std::vector<std::string> partners;
        std::ranges::transform(part.origin->partners, std::back_inserter(partners),
                               [this](std::size_t at) { return nameAt(at); });
        return {"broken relation", fmt::format("{} did not follow {} for {}, as it usually does.", nameAt(column),
                                               fmt::join(partners, " and "), span)};
    }

    Anomaly anomalyOf(const Incident& incident) {
        const RowRange rows = m_input.inSeries(incident.rows);
        Anomaly anomaly{rows.begin,
                        rows.size(),
                        incident.score,
                        {},
                        {},
                        rarityOf(incident.score),
                        incident.score >= confidentScore};
        for (const Part& part : incident.parts) {
            const RowRange own = m_input.inSeries(part.entry->rows);
            const bool isFirst = &part == incident.parts.data();
            const bool isRelation = !part.origin->partners.empty();
            std::vector<std::size_t> columns = part.origin->partners;
            columns.insert(columns.begin(), part.origin->column);
            for (const std::size_t at : columns) {
                if (!m_options.columns.empty() && std::ranges::count(anomaly.columns, m_input.columns[at]) == 0) {
                    anomaly.columns.push_back(m_input.columns[at]);
                    anomaly.onsets.push_back(own.begin);
                }
            }
            if (own.empty() || anomaly.reasons.size() >= maxReasons) {
                continue;
            }
            Reason reason = reasonOf(part, own);
            anomaly.what = isFirst ? reason.what : anomaly.what;
            anomaly.reasons.push_back(std::move(reason.sentence));
            for (const Sign& sign :
                 std::span(part.entry->signs).first(isFirst && !isRelation ? part.entry->signs.size() : 1)) {
                const RowRange seen = m_input.inSeries(sign.rows);
                anomaly.evidence.push_back({isRelation ? Detector::Relation : sign.detector(), seen.begin, seen.size(),
                                            sign.value, sign.usual > 0 ? sign.value / sign.usual : 1, sign.score,
                                            rarityOf(sign.score)});
            }
        }
        return anomaly;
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
        std::vector<double> surprise(m_input.rows.count, absent);
        for (std::int64_t row = 0; row < m_series.size(); ++row) {
            surprise[m_input.placeOf(row)] = forecast.surprise[row];
        }
        return surprise;
    }

    const Series& m_series;
    const AnomalyOptions& m_options;
    SearchInput m_input;
    ReadingPlan m_plan;
    std::int64_t m_kept;
    Memo m_memo;
    std::optional<double> m_step;
    std::vector<RowRange> m_ordinary;
    std::map<std::size_t, Describer> m_describers;
    AnomalyList m_list;
};

} // namespace

AnomalyList findAnomalies(const Series& series, const AnomalyOptions& options, const Task& task) {
    if (!options.window && series.size() < shortestWindow) {
        return {.notices = {fmt::format("There are no anomalies: the series has fewer than {} rows.", shortestWindow)},
                .scores = std::vector<double>(series.size()),
                .threshold = confidentScore};
    }
    const std::int64_t window = options.window ? *options.window : suggestWindow(series.values()).window;
    checkWindow(window, series.size());
    return AnomalySearch(series, options, window).run(task);
}

} // namespace refrain

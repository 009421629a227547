#include "engine/analyses/anomalies/Reasons.h"

#include "engine/core/Words.h"
#include "engine/series/TimeOrder.h"
#include "engine/stats/Quantile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace refrain::anomalies {
namespace {

/// The usual range leaves out this share at each end. A value is outside it from this share of its width on.
constexpr double tailShare = 0.01;
constexpr double rangeMargin = 0.1;
/// Up to so many rows are a spike or a dip, however even they are.
constexpr std::int64_t briefRows = 5;

std::string amount(double value) {
    return roundedText(value, value);
}

} // namespace

std::optional<double> secondsOver(RowRange rows, const Series& series, std::optional<double> step) {
    if (!step) {
        return {};
    }
    const TimeAxis& time = series.table().time;
    const double between = timeBetween(time, series.firstRow() + rows.begin, series.firstRow() + rows.end - 1);
    const double seconds = std::abs(between) / (time.hasTimestamps() ? 1e9 : 1) + *step;
    return std::isfinite(seconds) ? std::optional(std::round(seconds * 1e9) / 1e9) : std::nullopt;
}

std::string spanText(RowRange rows, const Series& series, std::optional<double> step, std::int64_t absentRows) {
    const std::optional<double> seconds =
        absentRows > 0 && step ? static_cast<double>(absentRows) * *step : secondsOver(rows, series, step);
    return spanText(absentRows > 0 ? absentRows : rows.size(), seconds.value_or(0));
}

std::string spanText(std::int64_t rows, double seconds) {
    if (seconds <= 0) {
        return counted(rows, "row");
    }
    double unit = seconds >= 10 ? 1 : std::pow(10.0, std::floor(std::log10(seconds)) - 1);
    for (const double larger : {60, 3600, 86400}) {
        unit = seconds >= 10 * larger ? larger : unit;
    }
    return durationText(std::round(seconds / unit) * unit);
}

struct Describer::Summary {
    double low = absent;
    double high = absent;
    double swing = absent;
    double mean = absent;
    double step = absent; ///< The mean from one row to the next.
    double jumpFrom = absent;
    double jumpTo = absent;
    double above = 0; ///< The share of the rows that lie above the usual range.
    double below = 0;
};

Describer::Describer(std::string name, std::span<const double> values, std::vector<RowRange> ordinary)
    : m_name(std::move(name)), m_values(values), m_ordinary(std::move(ordinary)) {
    for (const RowRange rows : m_ordinary) {
        m_ends.push_back((m_ends.empty() ? 0 : m_ends.back()) + rows.size());
    }
    std::vector<double> sample(std::min<std::int64_t>(m_ends.back(), 4001));
    for (std::int64_t at = 0; at < std::ssize(sample); ++at) {
        sample[at] = values[ordinaryRow(at, std::ssize(sample))];
    }
    std::erase_if(sample, [](double value) { return !std::isfinite(value); });
    m_low = quantileOf(sample, tailShare);
    m_high = quantileOf(std::move(sample), 1 - tailShare);
}

std::int64_t Describer::ordinaryRow(std::int64_t part, std::int64_t parts) const {
    const std::int64_t width = std::max<std::int64_t>(m_ends.back() / parts, 1);
    const std::int64_t place = part * m_ends.back() / parts + part * part % width;
    const auto range = std::ranges::upper_bound(m_ends, place) - m_ends.begin();
    return m_ordinary[range].end - (m_ends[range] - place);
}

Describer::Summary Describer::summaryOf(RowRange rows) const {
    const double margin = rangeMargin * (m_high - m_low);
    Summary own{.mean = 0, .step = 0};
    double count = 0;
    double last = absent;
    rows = rows.within({0, std::ssize(m_values)});
    for (const double value : m_values.subspan(rows.begin, std::max<std::int64_t>(rows.size(), 0))) {
        if (!std::isfinite(value)) {
            continue;
        }
        own.low = std::fmin(own.low, value);
        own.high = std::fmax(own.high, value);
        own.mean += (value - own.mean) / ++count;
        own.above += value > m_high + margin ? 1 : 0;
        own.below += value < m_low - margin ? 1 : 0;
        if (count > 1) {
            own.step += (std::abs(value - last) - own.step) / (count - 1);
            if (!(std::abs(value - last) <= std::abs(own.jumpTo - own.jumpFrom))) {
                own.jumpFrom = last;
                own.jumpTo = value;
            }
        }
        last = value;
    }
    own.mean = count > 0 ? own.mean : absent;
    own.swing = own.high - own.low;
    own.above /= count;
    own.below /= count;
    return own;
}

double Describer::usualOver(std::int64_t length, double Summary::* measure) const {
    constexpr std::int64_t samples = 31;
    std::vector<double> found;
    for (std::int64_t sample = 0; sample < samples; ++sample) {
        const std::int64_t first = ordinaryRow(sample, samples);
        found.push_back(summaryOf({first, first + std::min(length, m_ends.back() / 4 + 2)}).*measure);
    }
    return std::fmax(medianOf(std::move(found)), 0.0);
}

std::string Describer::number(double value, double toTellFrom) const {
    return roundedText(value, std::fmin(m_high > m_low ? m_high - m_low : HUGE_VAL, std::abs(value - toTellFrom)));
}

std::string Describer::usualRange() const {
    return m_low == m_high ? roundedText(m_low, 0) : number(m_low, m_high) + " to " + number(m_high, m_low);
}

std::optional<Reason> Describer::outsideTheRange(const Summary& own, std::int64_t rows, const std::string& span) const {
    const auto reason = [&](const char* what, const std::string& did) {
        return Reason{what, fmt::format("{} {}; it is usually {}.", m_name, did, usualRange())};
    };
    const bool isHigh = own.high - m_high >= m_low - own.low;
    const double edge = isHigh ? m_high : m_low;
    const double share = isHigh ? own.above : own.below;
    if (std::min(own.above, own.below) >= 0.1 && rows > briefRows) {
        return reason("large swings", fmt::format("swung between {} and {} for {}", number(own.low, m_low),
                                                  number(own.high, m_high), span));
    }
    if (rows == 1 ? share > 0 : share >= 0.6 && rows > briefRows) {
        const bool isEven = own.swing <= std::abs(own.mean - edge) / 20;
        return reason(rows == 1 ? (isHigh ? "spike" : "dip") : (isHigh ? "high level" : "low level"),
                      fmt::format("was {}{} for {}", isEven ? "" : "about ", number(own.mean, edge), span));
    }
    // Among many rows, some lie a little outside by chance.
    const double farthest = isHigh ? own.high : own.low;
    if (share > 0 && std::abs(farthest - edge) > (share >= 0.2 ? 0 : (m_high - m_low) / 2)) {
        return reason(isHigh ? "spike" : "dip",
                      fmt::format("{} to {} within {}", isHigh ? "rose" : "fell", number(farthest, edge), span));
    }
    return std::nullopt;
}

Reason Describer::withinTheRange(const ColumnEntry& entry, const Summary& own, const std::string& span) const {
    const Sign& sign = entry.signs.front();
    const RowRange rows = entry.rows;
    const Topic topic = rowOf(sign.feature).topic;
    const auto reason = [&](const char* what, const std::string& did) {
        return Reason{what, m_name + ' ' + did + '.'};
    };
    const std::string mean = rows.size() > 1 ? "was about" : "was";
    const auto level = [&](double usual, const std::string& when) {
        const bool isBrief = rows.size() <= briefRows;
        return reason(
            own.mean > usual ? (isBrief ? "spike" : "high level") : (isBrief ? "dip" : "low level"),
            fmt::format("{} {} for {}; {} {}", mean, number(own.mean, usual), span, when, number(usual, own.mean)));
    };
    const std::int64_t reach = std::max<std::int64_t>(rows.size(), 2);
    const Summary before = summaryOf({rows.begin - reach, rows.begin});
    const Summary after = summaryOf({rows.end, rows.end + reach});
    const Summary wider = summaryOf(widened(rows, 1));
    const double around = (std::fmin(before.mean, after.mean) + std::fmax(before.mean, after.mean)) / 2;
    if (topic == Topic::Season) {
        return reason("out of season", fmt::format("{} {} for {}, which is unusual for that time of the day or week",
                                                   mean, number(own.mean, m_low), span));
    }
    if ((topic == Topic::Jump || rows.size() <= briefRows) && 2 * std::abs(after.mean - before.mean) > wider.swing &&
        wider.swing > 0) {
        return reason("jump", fmt::format("jumped from {} to {}; it usually moves by {} from one row to the next",
                                          number(wider.jumpFrom, wider.jumpTo), number(wider.jumpTo, wider.jumpFrom),
                                          amount(usualOver(64, &Summary::step))));
    }
    if (topic == Topic::Level && rows.size() > briefRows) {
        std::vector<double> means;
        for (std::int64_t sample = 0, samples = 31; sample < samples; ++sample) {
            means.push_back(summaryOf({ordinaryRow(sample, samples),
                                       ordinaryRow(sample, samples) + std::min(rows.size(), m_ends.back() / 4 + 1)})
                                .mean);
        }
        const double spread = quantileOf(means, 0.9) - quantileOf(means, 0.1);
        if (const double usual = medianOf(std::move(means)); std::abs(own.mean - usual) > spread / 2) {
            return level(usual, "over such a time it is usually about");
        }
    }
    if (std::abs(own.mean - around) >
        own.swing * (topic == Topic::Surroundings || rows.size() <= briefRows ? 0.25 : 2)) {
        return level(around, "before and after, it was about");
    }
    const auto differs = [](double a, double b) { return std::max(a, b) > 1.5 * std::min(a, b); };
    if (const double usual = topic == Topic::Swing ? usualOver(rows.size(), &Summary::swing) : own.swing;
        differs(own.swing, usual)) {
        return reason(own.swing > usual ? "large swings" : "small swings",
                      fmt::format("varied by {} over {}; it usually varies by {} in that time", amount(own.swing), span,
                                  amount(usual)));
    }
    if (const double usual =
            topic == Topic::Roughness || topic == Topic::Jump ? usualOver(rows.size(), &Summary::step) : own.step;
        differs(own.step, usual)) {
        return reason(own.step > usual ? "noise" : "calm",
                      fmt::format("moved by {} from one row to the next for {}; it usually moves by {}",
                                  amount(own.step), span, amount(usual)));
    }
    return reason(topic == Topic::Forecast ? "unexpected" : "unusual shape",
                  fmt::format("{} for {}, between {} and {}",
                              topic == Topic::Forecast ? "left its forecast" : "had an unusual shape", span,
                              number(own.low, own.high), number(own.high, own.low)));
}

Reason Describer::describe(const ColumnEntry& entry, const std::string& span) const {
    const Topic topic = rowOf(entry.signs.front().feature).topic;
    if (topic == Topic::Outage) {
        return {"outage", fmt::format("{} was not recorded for {}.", m_name, span)};
    }
    const RowRange rows = entry.rows;
    const Summary own = summaryOf(rows);
    if (topic == Topic::Stuck && m_high > m_low) {
        const RowRange run = entry.signs.front().rows;
        return {"stuck", fmt::format("{} was stuck at {} for {}; it is usually {}.", m_name,
                                     roundedText(summaryOf(run).low, 0), span, usualRange())};
    }
    if (topic == Topic::Change) {
        const Summary before = summaryOf({0, rows.begin + 1});
        const Summary after = summaryOf({rows.end - 1, std::ssize(m_values)});
        return {"change",
                entry.signs.front().feature == Feature::LevelChange
                    ? fmt::format("{} changed from about {} to about {}, and stayed there.", m_name,
                                  number(before.mean, after.mean), number(after.mean, before.mean))
                    : fmt::format("{} moved by {} from one row to the next until here, and by {} from here to the end.",
                                  m_name, amount(before.step), amount(after.step))};
    }
    if (topic == Topic::Trend) {
        const std::int64_t ends = std::max<std::int64_t>(rows.size() / 10, 1);
        const double from = summaryOf({rows.begin, rows.begin + ends}).mean;
        const double to = summaryOf({rows.end - ends, rows.end}).mean;
        if (std::isfinite(to - from)) {
            return {"drift",
                    fmt::format("{} drifted from {} to {} over {}.", m_name, number(from, to), number(to, from), span)};
        }
    }
    if (std::optional<Reason> reason = outsideTheRange(own, rows.size(), span)) {
        return *std::move(reason);
    }
    return withinTheRange(entry, own, span);
}

} // namespace refrain::anomalies

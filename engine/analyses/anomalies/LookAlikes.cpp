#include "engine/analyses/anomalies/LookAlikes.h"

#include "engine/stats/Quantile.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace refrain::analyses {
namespace {

constexpr double maxLengthRatio = 3;
constexpr double maxSizeRatio = 2;

/// Of the two shapes' own squares. Shapes of one size are then correlated by at least 0.7.
constexpr double maxShapeDifference = 0.3;

/// Fewer rows have no shape, and a longer shape is compared at about so many points.
constexpr std::int64_t minShapeRows = 8;
constexpr std::int64_t shapePoints = 64;

std::string familyOf(const Finding& anomaly) {
    const std::string what = cellOr(anomaly.cells, "what", std::string());
    const bool hasShape =
        what == "unusual shape" || ((what == "spike" || what == "dip") && anomaly.length >= minShapeRows);
    return hasShape ? "" : what;
}

double sizeOf(std::span<const double> values, RowRange rows) {
    const RowRange around = widened(rows, std::max(rows.size(), minShapeRows)).within({0, std::ssize(values)});
    std::vector<double> others(values.begin() + around.begin, values.begin() + rows.begin);
    others.insert(others.end(), values.begin() + rows.end, values.begin() + around.end);
    const double usual = medianOf(std::move(others));
    double size = 0;
    for (const double value : values.subspan(rows.begin, rows.size())) {
        size = std::fmax(size, std::abs(value - usual));
    }
    return size;
}

/// 0 for equal numbers, and 1 when one is `most` times the other.
double ratioBetween(double a, double b, double most) {
    return a == b ? 0 : std::abs(std::log(a / b)) / std::log(most);
}

struct Fit {
    double meanSquare = HUGE_VAL; ///< Of the difference, with the levels taken out.
    double share = HUGE_VAL;      ///< That over the two shapes' own.
    std::int64_t start = 0;
};

/// Where `shape` lies best along `rows`, which it may overhang by a third.
Fit bestFit(std::span<const double> values, RowRange shape, RowRange rows) {
    const std::int64_t stride = 1 + (shape.size() - 1) / shapePoints;
    std::vector<double> points;
    double mean = 0;
    for (std::int64_t row = shape.begin; row < shape.end; row += stride) {
        mean += points.emplace_back(values[row] - values[shape.begin]);
    }
    const auto count = static_cast<double>(points.size());
    double own = 0;
    for (double& point : points) {
        point -= mean / count;
        own += point * point;
    }
    Fit best;
    const RowRange reach = widened(rows, shape.size() / 3).within({0, std::ssize(values)});
    for (std::int64_t start = reach.begin; start + shape.size() <= reach.end; start += (stride + 1) / 2) {
        double sum = 0;
        double squares = 0;
        double products = 0;
        for (std::int64_t at = 0; at < std::ssize(points); ++at) {
            const double value = values[start + at * stride] - values[start];
            sum += value;
            squares += value * value;
            products += value * points[at];
        }
        const double both = own + squares - sum * sum / count;
        if (const double meanSquare = (both - 2 * products) / count; meanSquare < best.meanSquare) {
            best = {meanSquare, 1 - 2 * products / both, start};
        }
    }
    return best;
}

/// Of anomalies that lie inside one another, the rows mean the one that they fit best.
std::vector<std::size_t> anomaliesOn(RowRange rows, std::span<const Finding> anomalies) {
    const auto shared = [&](std::size_t place) { return anomalies[place].rows().within(rows).size(); };
    const auto fit = [&](std::size_t place) {
        return static_cast<double>(shared(place)) / static_cast<double>(rows.size() + anomalies[place].length);
    };
    std::vector<std::size_t> covered;
    for (std::size_t place = 0; place < anomalies.size(); ++place) {
        covered.insert(covered.end(), 2 * shared(place) >= std::min(rows.size(), anomalies[place].length) ? 1 : 0,
                       place);
    }
    std::vector<std::size_t> meant = covered;
    std::erase_if(meant, [&](std::size_t place) {
        return std::ranges::any_of(covered, [&](std::size_t other) {
            return overlap(anomalies[place].rows(), anomalies[other].rows()) && fit(other) > fit(place);
        });
    });
    return meant;
}

} // namespace

Looks looksOf(const Finding& anomaly, const Series& series, const NormalMatch& match) {
    const std::size_t column = anomaly.columnIn(series);
    const std::span<const double> values = series.withColumn(column).values();
    const std::string family = familyOf(anomaly);
    const bool hasSize = family != "stuck" && family != "outage";
    return {family,
            family.empty() || (hasSize && anomaly.length >= minShapeRows),
            column,
            values,
            anomaly.rows(),
            windowOf(anomaly, series),
            hasSize ? sizeOf(values, anomaly.rows()) : 0,
            match.meanSquare};
}

std::optional<Likeness> likenessOf(const Looks& example, const Looks& other) {
    const double lengths = ratioBetween(static_cast<double>(example.window.size()),
                                        static_cast<double>(other.window.size()), maxLengthRatio);
    if (example.column != other.column || lengths > 1) {
        return std::nullopt;
    }
    if (!example.family.empty() && example.family == other.family) {
        const double sizes = ratioBetween(example.size, other.size, maxSizeRatio);
        return sizes <= 1 ? std::optional(Likeness{(sizes + lengths) / 2, other.rows.begin}) : std::nullopt;
    }
    if (!example.hasShape || !other.hasShape) {
        return std::nullopt;
    }
    // The longer is laid over the shorter, with some rows around it, or any two with an edge would agree.
    const bool isLonger = example.window.size() >= other.window.size();
    const RowRange longer = (isLonger ? example : other).window;
    const RowRange shorter = (isLonger ? other : example).window;
    const RowRange shape = widened(longer, longer.size() / 4).within({0, std::ssize(example.values)});
    const Fit fit = bestFit(example.values, shape, widened(shorter, (shape.size() - shorter.size()) / 2));
    // Two slight faults in one cycle agree well whatever they are, but less than each does with a sound cycle.
    if (fit.share <= maxShapeDifference && fit.meanSquare < std::min(example.toNormal, other.toNormal)) {
        const std::int64_t shift = isLonger ? fit.start - shape.begin : shape.begin - fit.start;
        return Likeness{fit.share / maxShapeDifference, example.rows.begin + shift};
    }
    return std::nullopt;
}

std::size_t dropLookAlikes(std::vector<Finding>& anomalies, std::size_t wanted, const Series& series,
                           std::span<const RowRange> rejected, const NormalMatcher& matcher, const Task& task) {
    const auto looks = [&](const Finding& anomaly) { return looksOf(anomaly, series, matcher.matchOf(anomaly, task)); };
    std::vector<Looks> examples;
    std::vector<bool> isRejected(anomalies.size());
    for (const RowRange given : rejected) {
        task.advance(0);
        const RowRange rows = given.within({0, series.size()});
        const std::vector<std::size_t> meant = rows.empty() ? std::vector<std::size_t>() : anomaliesOn(rows, anomalies);
        for (const std::size_t place : meant) {
            isRejected[place] = true;
            examples.push_back(looks(anomalies[place]));
        }
        if (meant.empty() && !rows.empty()) { // What is no longer listed still has its shape.
            examples.push_back(looks({.position = rows.begin, .length = rows.size()}));
        }
    }
    std::vector<Finding> all = std::exchange(anomalies, {});
    std::size_t dropped = 0;
    for (std::size_t place = 0; place < all.size(); ++place) {
        task.advance(static_cast<double>(place) / static_cast<double>(all.size()));
        if (isRejected[place] || (anomalies.size() >= wanted && !isConfident(all[place]))) {
            continue;
        }
        const Looks own = looks(all[place]);
        if (std::ranges::any_of(examples, [&](const Looks& example) { return likenessOf(example, own).has_value(); })) {
            ++dropped;
        } else {
            anomalies.push_back(std::move(all[place]));
        }
    }
    return dropped;
}

} // namespace refrain::analyses

#include "engine/analyses/regimes/Wandering.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace refrain::regimes {
namespace {

constexpr std::int64_t maxBinsOnASide = 256;
constexpr double fewestBins = 12;

/// The sums of the products of 1, the time, the bin before and the bin.
using Products = Eigen::Matrix4d;

struct Fit {
    double count = 0;
    double freedom = 0;
    double memory = 0; ///< The share of the bin before that lasts.
    double squares = 0;

    explicit Fit(const Products& products) : count(products(0, 0)), freedom(std::max(count - 3, 0.0)) {
        Eigen::Matrix3d among = products.topLeftCorner<3, 3>();
        among.diagonal() = among.diagonal().array() * (1 + 1e-12) + 1e-12;
        const Eigen::Vector3d with = products.col(3).head<3>();
        const Eigen::Vector3d weights = among.llt().solve(with);
        memory = weights[2];
        squares = std::max(products(3, 3) - weights.dot(with), 0.0);
    }
};

/// Bins show the wandering that noise hides from one row to the next. They are whole cycles if there are enough.
std::int64_t binWidthFor(RowRange before, RowRange after, std::int64_t cycle) {
    const std::int64_t shorter = std::min(before.size(), after.size());
    const std::int64_t unit = cycle > 0 && shorter >= 6 * cycle ? cycle : 1;
    return unit * std::max<std::int64_t>(std::min((before.size() + after.size()) / 64, shorter / 16) / unit, 1);
}

} // namespace

Wandering wanderingAround(const RunningMean& means, RowRange before, RowRange after, std::int64_t cycle) {
    const std::int64_t cut = after.begin;
    const std::int64_t width = binWidthFor(before, after, cycle);
    std::array<Products, 3> products{Products::Zero(), Products::Zero(), Products::Zero()}; // The last crosses the cut.
    double centre = absent;
    double last = absent;
    for (std::int64_t bin = -std::min(before.size() / width, maxBinsOnASide);
         bin < std::min(after.size() / width, maxBinsOnASide); ++bin) {
        const double mean = means.over({cut + bin * width, cut + (bin + 1) * width});
        centre = std::isnan(centre) ? mean : centre;
        const Eigen::Vector4d row{1, static_cast<double>(bin) / maxBinsOnASide, std::exchange(last, mean) - centre,
                                  mean - centre};
        if (row.allFinite()) {
            products[bin == 0 ? 2 : static_cast<std::size_t>(bin > 0)].noalias() += row * row.transpose();
        }
    }
    const Fit both(products[0] + products[1] + products[2]);
    const std::array sides{Fit(products[0]), Fit(products[1])};
    if (both.count < fewestBins) {
        return {0, HUGE_VAL, HUGE_VAL};
    }
    const double counted = sides[0].count + sides[1].count;
    const double usualVariance = (sides[0].squares + sides[1].squares) / (sides[0].freedom + sides[1].freedom);
    const double usualMemory = (sides[0].memory * sides[0].count + sides[1].memory * sides[1].count) / both.count;
    const double negligible = both.squares / both.freedom / 100 + 1e-18;
    Wandering wandering{both.freedom * std::log(both.squares / both.freedom + negligible)};
    for (const Fit& side : sides) {
        // A short side borrows from the other, and few bins seem to have less memory than they do.
        const double variance = (side.squares + 2 * usualVariance) / (side.freedom + 2);
        const double seen = (side.memory * side.count + 20 * usualMemory) / (side.count + 20);
        const double fading = 1 - std::clamp(seen + 2 * (1 + seen) / std::max(side.count, 1.0), 0.0, 0.97);
        const double longRun = variance * static_cast<double>(width) / (fading * fading);
        wandering.ofSpread = std::max(wandering.ofSpread, longRun);
        wandering.ofLevel = std::max(wandering.ofLevel, longRun / fading);
        wandering.statistic -= both.freedom * side.count / counted * std::log(variance + negligible);
    }
    return wandering;
}

} // namespace refrain::regimes

#include "engine/profile/JobIdentity.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace refrain {

SeriesDigest digestOf(std::span<const double> values) {
    uLong crc = 0;
    uLong adler = 1;
    std::array<double, 4096> block{};
    for (std::size_t first = 0; first < values.size(); first += block.size()) {
        const std::span<const double> part = values.subspan(first, std::min(block.size(), values.size() - first));
        // Every missing value is the same to a profile.
        std::ranges::transform(part, block.begin(), [](double value) {
            return std::isfinite(value) ? value : std::numeric_limits<double>::infinity();
        });
        crc = crc32_z(crc, reinterpret_cast<const Bytef*>(block.data()), part.size_bytes());
        adler = adler32_z(adler, reinterpret_cast<const Bytef*>(block.data()), part.size_bytes());
    }
    return {std::ssize(values), std::uint64_t{crc} << 32U | adler};
}

JobIdentity identityOf(const ProfileRequest& request, Precision precision) {
    ProfileSpec spec{.kind = request.spec.kind, .metric = request.spec.metric, .threshold = request.spec.threshold};
    if (spec.kind == ProfileKind::KNearest) {
        spec.neighbours = request.spec.neighbours;
    } else if (spec.kind == ProfileKind::Summary) {
        spec.summaryRows = request.spec.summaryRows;
        spec.summaryColumns = request.spec.summaryColumns;
    }
    return {digestOf(request.series), request.against ? digestOf(*request.against) : SeriesDigest(), request.window,
            spec, precision};
}

std::string describeDifference(const JobIdentity& stored, const JobIdentity& wanted) {
    if (stored.series.length != wanted.series.length) {
        return fmt::format("other data: {} values, not {}", stored.series.length, wanted.series.length);
    }
    if (stored.series != wanted.series) {
        return "other data of the same length";
    }
    if (stored.against != wanted.against) {
        return stored.against.length == 0 ? "no second series" : "another second series";
    }
    if (stored.window != wanted.window) {
        return fmt::format("a window of {}, not {}", stored.window, wanted.window);
    }
    if (stored.spec.kind != wanted.spec.kind) {
        return fmt::format("the kind {}, not {}", nameOf(stored.spec.kind), nameOf(wanted.spec.kind));
    }
    if (stored.spec.metric != wanted.spec.metric) {
        return fmt::format("the {} distance", nameOf(stored.spec.metric));
    }
    if (stored.precision != wanted.precision) {
        return fmt::format("{} precision", nameOf(stored.precision));
    }
    return "another threshold, grid or number of neighbours";
}

} // namespace refrain

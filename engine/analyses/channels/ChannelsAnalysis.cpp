// Motifs and anomalies across several channels, with the channels that take part in each.
// After Yeh et al., "Matrix Profile VI: Meaningful Multidimensional Motif Discovery" (2017).
#include "engine/analyses/Parts.h"
#include "engine/analyses/motifs/MotifSets.h"
#include "engine/core/Errors.h"
#include "engine/profile/GpuStart.h"
#include "engine/profile/Planner.h"
#include "engine/profile/search/DistanceProfile.h"
#include "engine/profile/search/MotifsAndDiscords.h"
#include "engine/stats/Quantile.h"
#include "engine/stats/Runs.h"
#include "kernels/multichannel/ChannelProfile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

namespace refrain::analyses {
namespace {

class ChannelComparer {
public:
    ChannelComparer(const std::vector<std::span<const double>>& channels, std::int64_t window, bool includeConstant)
        : m_channels(channels), m_window(window), m_includeConstant(includeConstant) {}

    /// Infinite for a channel that takes no part.
    [[nodiscard]] std::vector<double> distances(std::int64_t i, std::int64_t j) const {
        std::vector<double> each;
        for (const std::span<const double> channel : m_channels) {
            const auto a = channel.subspan(i, m_window);
            const auto b = channel.subspan(j, m_window);
            each.push_back(!m_includeConstant && (isConstant(a) || isConstant(b)) ? HUGE_VAL : windowDistance(a, b));
        }
        return each;
    }

    /// Each channel's median distance between neighbours, over a sample.
    [[nodiscard]] std::vector<double> usualDistances(const Profile& profile) const {
        std::vector<std::vector<double>> samples(m_channels.size());
        for (std::int64_t i = 0; i < std::ssize(profile.index); i += std::ssize(profile.index) / 256 + 1) {
            if (profile.index[i] != noNeighbour) {
                const std::vector<double> each = distances(i, profile.index[i]);
                for (std::size_t channel = 0; channel < each.size(); ++channel) {
                    if (std::isfinite(each[channel])) {
                        samples[channel].push_back(each[channel]);
                    }
                }
            }
        }
        std::vector<double> usual(samples.size());
        std::ranges::transform(samples, usual.begin(),
                               [](const auto& sample) { return sample.empty() ? 0 : medianOf(sample); });
        return usual;
    }

private:
    const std::vector<std::span<const double>>& m_channels;
    std::int64_t m_window;
    bool m_includeConstant;
};

std::vector<std::size_t> risingOrder(const std::vector<double>& values) {
    std::vector<std::size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t at) { return values[at]; });
    return order;
}

/// The channels that exceed their usual distance by at least half as much as the worst one does.
std::vector<std::size_t> channelsToBlame(std::vector<double> distances, const std::vector<double>& usual) {
    std::ranges::transform(distances, usual, distances.begin(),
                           [](double own, double typical) { return std::isfinite(own) ? typical - own : own; });
    std::vector<std::size_t> order = risingOrder(distances);
    const double limit = std::max(distances[order[0]], distances[order[0]] / 2);
    std::erase_if(order, [&](std::size_t channel) { return distances[channel] > limit; });
    return order;
}

/// Of more columns than a joint profile takes, those that carry the best motifs, and then the first.
std::vector<std::size_t> channelsToJoin(const Inputs& inputs, Result& result, const Task& task) {
    std::vector<std::size_t> all =
        numericColumns(inputs.series.table(), inputs.settings.get<std::vector<std::size_t>>("channels"));
    if (all.size() <= kernels::mostChannels) {
        return all;
    }
    std::vector<std::size_t> ranked;
    for (const MotifSet& set : findMotifSets(valuesOf(inputs.series, all), {inputs.picking(), result.window}, task)) {
        std::ranges::copy(columnsAt(all, set.columns), std::back_inserter(ranked));
    }
    const auto rankOf = [&](std::size_t column) { return std::ranges::find(ranked, column) - ranked.begin(); };
    std::ranges::stable_sort(all, {}, rankOf);
    result.notices.push_back(fmt::format("Of {} columns, the {} that carry the best motifs are compared here. The main "
                                         "lists of motifs and anomalies read any number.",
                                         all.size(), kernels::mostChannels));
    all.resize(kernels::mostChannels);
    std::ranges::sort(all);
    return all;
}

/// Over the closest 1, 2, ... channels. One takes no part in a window where it is missing or, unless asked for,
/// constant.
std::vector<Profile> profilesOver(const std::vector<std::span<const double>>& channels, std::int64_t window,
                                  bool includeConstant, const Task& task) try {
    // A channel costs about as much as three profiles.
    const double cpuSeconds = 3 * static_cast<double>(channels.size()) *
                              cpuSecondsFor({channels.front(), std::nullopt, window}, task.threads);
    return task.onDeviceOrCpu([&](DeviceChoice device) {
        return kernels::channelProfiles({channels, window, includeConstant}, deviceFor(device, cpuSeconds),
                                        {task.threads, 0, task.stop}, [&](double fraction) { task.advance(fraction); });
    });
} catch (const kernels::Interrupted&) {
    throw Stopped();
}

void runChannels(const Inputs& inputs, Result& result, const Task& task) {
    const std::vector<std::size_t>& columns = result.channels = channelsToJoin(inputs, result, task.part(0, 0));
    if (columns.size() < 2) {
        throw InputError(fmt::format("Choose from 2 to {} numeric columns as channels, not {}.", kernels::mostChannels,
                                     columns.size()));
    }
    checkWindow(result.window, inputs.series.size());
    const std::vector<std::span<const double>> channels = valuesOf(inputs.series, columns);
    FindingOptions picking = inputs.picking();
    const ChannelComparer comparer(channels, result.window, picking.includeConstantWindows);
    std::vector<Profile> profiles = profilesOver(channels, result.window, picking.includeConstantWindows, task);
    const auto add = [&](std::string_view prefix, Finding finding, std::span<const std::size_t> places) {
        finding.channels = columnsAt(columns, places);
        finding.reasons = {onsetsText(inputs.series, finding)};
        result.add(prefix, std::move(finding));
    };

    // The profiles already leave out what each channel must, so the picking is given a series that rules out nothing.
    const std::vector<double> anySeries(inputs.series.size());
    picking.includeConstantWindows = true;
    std::size_t widest = 0; // The last profile in which most windows have a neighbour.
    std::vector<Discord> discords;
    for (std::size_t k = 0; k < profiles.size(); ++k) {
        ProfileResult joined;
        joined.profile = profiles[k];
        joined.window = result.window;
        if (const std::vector<Motif> pairs = pickPairs(anySeries, joined, picking, task.stop); !pairs.empty()) {
            const std::vector<std::int64_t>& pair = pairs[0].positions;
            const std::vector<std::size_t> closest = risingOrder(comparer.distances(pair[0], pair[1]));
            add("M", {{}, FindingKind::Repeat, pair[0], result.window, pairs[0].distance, {}, {pair[1]}},
                std::span(closest).first(k + 1));
        }
        if (k == 0 || 2 * std::ranges::count(profiles[k].index, noNeighbour) < std::ssize(profiles[k].index)) {
            widest = k;
            discords = pickDiscords(anySeries, joined, picking, task.stop);
        }
    }
    const std::vector<double> usual = comparer.usualDistances(profiles[widest]);
    for (const Discord& each : discords) {
        add("D", {{}, FindingKind::Anomaly, each.position, result.window, each.distance, {}, {each.neighbour}},
            channelsToBlame(comparer.distances(each.position, each.neighbour), usual));
    }
    // The discords' own profile first: that is the one to draw.
    for (std::size_t step = 0; step < columns.size(); ++step) {
        const std::size_t k = (widest + step) % columns.size();
        result.curves.push_back({"Profile over " + counted(k + 1, "channel"), std::move(profiles[k].distance)});
    }
    result.summary = fmt::format(
        "The best motif in 1 to {} channels, then the discords, with the channels that take part.", columns.size());
}

} // namespace

Analysis channels() {
    return {.id = "channels",
            .title = "Several channels",
            .purpose = "Find motifs and discords across several columns",
            .parameters = {windowParameter(),
                           {.name = "channels",
                            .type = ParameterType::Columns,
                            .caption = "Channels",
                            .help = "The columns (default: every numeric one)"},
                           includeConstantParameter(),
                           topParameter(3),
                           maskParameter()},
            .layout = entries({distance()}),
            .run = runChannels};
}

} // namespace refrain::analyses

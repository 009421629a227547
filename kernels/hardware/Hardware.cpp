#include "kernels/api/Hardware.h"

#include "kernels/hardware/Probe.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

namespace refrain::kernels {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double secondsInAll = 1.6;
constexpr double secondsPerRun = 0.02; ///< Long beside a launch, and short beside a display's watchdog.

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The best of several runs, since whatever else the device does can only slow one down. Absent after a stop.
std::optional<double> bestRate(const hardware::Probe& probe, double seconds, const std::stop_token& stop) {
    constexpr int fewestFullRuns = 2;
    const auto start = Clock::now();
    double best = 0;
    std::int64_t repeats = 1;
    for (int fullRuns = 0; fullRuns < fewestFullRuns || secondsSince(start) < seconds;) {
        if (stop.stop_requested()) {
            return std::nullopt;
        }
        const auto runStart = Clock::now();
        probe.run(repeats);
        const double taken = secondsSince(runStart);
        if (taken >= secondsPerRun / 2) {
            best = std::max(best, probe.workPerRepeat * static_cast<double>(repeats) / taken);
            ++fullRuns;
        } else {
            repeats *= static_cast<std::int64_t>(secondsPerRun / std::max(taken, secondsPerRun / 16));
        }
    }
    return best;
}

Ceiling costOf(const Variant& variant) {
    if (variant.family != Family::Sieve) {
        return {0, 4, std::string(variant.precision() == Precision::Double ? fp64RateId : fp32RateId)};
    }
    if (variant.device == DeviceKind::Gpu) {
        return {0, variant.operands == OperandFormat::Half ? 2.0 : 6.0, std::string(sieveRateId)};
    }
    return {0, 2 + 3.0 / variant.stride, std::string(fp32RateId)};
}

} // namespace

std::vector<HardwareRate> measureHardware(const Device& device, const MeasureOptions& options) {
    const std::vector<hardware::Probe> probes =
        device.kind == DeviceKind::Gpu
            ? hardware::gpuProbes(device)
            : hardware::cpuProbes(device, options.threads > 0 ? options.threads : device.cores);
    const auto count = static_cast<double>(probes.size());

    std::vector<HardwareRate> rates;
    for (const hardware::Probe& probe : probes) {
        const std::optional<double> perSecond = bestRate(probe, secondsInAll / count, options.stop);
        if (!perSecond) {
            break;
        }
        rates.emplace_back(probe.rate).perSecond = *perSecond;
        if (options.onRate) {
            options.onRate(rates.back(), static_cast<double>(rates.size()) / count);
        }
    }
    return rates;
}

std::optional<Ceiling> ceilingOf(const Variant& variant, std::span<const HardwareRate> rates) {
    Ceiling ceiling = costOf(variant);
    const auto rate = std::ranges::find(rates, ceiling.rateId, &HardwareRate::id);
    if (rate == rates.end()) {
        return std::nullopt;
    }
    ceiling.pairsPerSecond = rate->perSecond / ceiling.multiplyAddsPerPair;
    return ceiling;
}

std::string rateText(const HardwareRate& rate) {
    constexpr std::array prefixes{"M", "G", "T", "P"};
    double value = rate.perSecond / 1e6;
    std::size_t prefix = 0;
    for (; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) {
        value /= 1000;
    }
    const int decimals = value >= 99.95 ? 0 : (value >= 9.995 ? 1 : 2);
    return fmt::format("{:.{}f} {}{}", value, decimals, prefixes[prefix],
                       rate.kind == RateKind::Memory ? "B/s" : " multiply-adds/s");
}

} // namespace refrain::kernels

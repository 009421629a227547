#include "kernels/api/Hardware.h"
#include "kernels/hardware/Probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <mutex>

namespace refrain::kernels {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double secondsInAll = 1.6;
constexpr double secondsPerRun = 0.02; ///< Long beside a launch, and short beside a display's watchdog.

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The best of several runs, since whatever else the device does can only slow one down. Absent after a stop.
std::optional<double> bestRate(const hardware::Probe& probe, double seconds, double runSeconds,
                               const std::stop_token& stop) {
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
        if (taken >= runSeconds / 2) {
            best = std::max(best, probe.workPerRepeat * static_cast<double>(repeats) / taken);
            ++fullRuns;
        } else {
            repeats *= static_cast<std::int64_t>(runSeconds / std::max(taken, runSeconds / 16));
        }
    }
    return best;
}

std::vector<HardwareRate> measureQuickly(const Device& device) try {
    std::vector<HardwareRate> rates;
    for (const hardware::Probe& probe : device.kind == DeviceKind::Gpu ? hardware::gpuCeilingProbes(device)
                                                                       : hardware::cpuCeilingProbes(device.cores)) {
        probe.run(1); // Loads the code.
        const auto start = Clock::now();
        probe.run(1);
        // On a shared or profiled device a launch is slow, and must not pass for slow arithmetic.
        const double runSeconds = std::clamp(6 * secondsSince(start), 0.0005, 0.2);
        rates.emplace_back(probe.rate).perSecond = bestRate(probe, 0, runSeconds, {}).value_or(0);
    }
    return rates;
} catch (const DeviceError&) {
    return {}; // A job on this device will meet the fault too, and report it.
}

Ceiling costOf(const Variant& variant) {
    if (variant.family != Family::Sieve) {
        return {0, 4, std::string(variant.precision() == Precision::Double ? fp64RateId : fp32RateId)};
    }
    if (variant.device == DeviceKind::Gpu && variant.operands != OperandFormat::Float) {
        const double products =
            variant.operands == OperandFormat::Half ? 1 : (variant.stride == 2 || variant.stride == 4 ? 4 : 3);
        return {0, 2 * products, std::string(sieveRateId)};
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
        const std::optional<double> perSecond = bestRate(probe, secondsInAll / count, secondsPerRun, options.stop);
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

std::span<const HardwareRate> quickRates(const Device& device) {
    static std::mutex mutex;
    static std::map<std::string, std::vector<HardwareRate>> known;
    const std::lock_guard lock(mutex);
    const auto found = known.find(device.id);
    return (found != known.end() ? found : known.emplace(device.id, measureQuickly(device)).first)->second;
}

double fp64SlownessIn(std::span<const HardwareRate> rates) {
    const auto single = std::ranges::find(rates, fp32RateId, &HardwareRate::id);
    const auto twice = std::ranges::find(rates, fp64RateId, &HardwareRate::id);
    return single == rates.end() || twice == rates.end() ? 2 : single->perSecond / twice->perSecond;
}

std::optional<Ceiling> ceilingOf(const Variant& variant, std::span<const HardwareRate> rates) {
    Ceiling ceiling = costOf(variant);
    const auto rate = std::ranges::find(rates, ceiling.rateId, &HardwareRate::id);
    if (rate == rates.end() || variant.family == Family::Index) { // An index has no fixed work for a pair.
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

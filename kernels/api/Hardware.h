// What a device can do at best, measured, and the speed that this allows a variant.
//
//     const std::vector<HardwareRate> rates = measureHardware(device);
//     const double share = pairsPerSecond / ceilingOf(variant, rates)->pairsPerSecond;
#pragma once

#include "kernels/api/Device.h"

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace refrain::kernels {

enum class RateKind {
    TensorCore, ///< Multiply-adds of one MMA shape. A sparse shape counts its zeros.
    Arithmetic, ///< Fused multiply-adds on the ordinary units.
    Memory,     ///< Bytes read from main memory.
};

struct HardwareRate {
    std::string id;   ///< "fp32", "fp64", "memory", or an MMA shape such as "f16-m16n8k16-f32".
    std::string name; ///< For people: "FP32", "f16 m16n8k16, f32 sums".
    RateKind kind = RateKind::Arithmetic;
    double perSecond = 0; ///< Multiply-adds (two operations each) or bytes, over the whole device.
};

inline constexpr std::string_view fp32RateId = "fp32";
inline constexpr std::string_view fp64RateId = "fp64";
inline constexpr std::string_view memoryRateId = "memory";
inline constexpr std::string_view sieveRateId = "f16-m16n8k16-f32"; ///< The instruction of the GPU sieve.

struct MeasureOptions {
    int threads = 0; ///< CPU threads; 0 uses every core.
    std::stop_token stop = {};
    /// Called on the calling thread with each new rate and the share of the work that is done. May be empty.
    std::function<void(const HardwareRate& rate, double fraction)> onRate = {};
};

/// FP32, FP64 and memory, then each MMA shape that both the GPU and this build have. Takes about two seconds. After
/// a stop it returns the rates that are finished. Throws DeviceError.
std::vector<HardwareRate> measureHardware(const Device& device, const MeasureOptions& options = {});

/// The rates that ceilingOf() needs, in a few milliseconds and once for each device. Rough, but enough to choose by.
/// Empty when the device cannot be measured.
std::span<const HardwareRate> quickRates(const Device& device);

/// How many FP32 multiply-adds take as long as one in FP64. It is 2 when `rates` does not say.
double fp64SlownessIn(std::span<const HardwareRate> rates);

/// The speed of a variant if it did nothing but its multiply-adds.
struct Ceiling {
    double pairsPerSecond = 0;
    double multiplyAddsPerPair = 0;
    std::string rateId; ///< The rate that sets it.
};

/// Absent when `rates` lacks the one that the variant depends on.
std::optional<Ceiling> ceilingOf(const Variant& variant, std::span<const HardwareRate> rates);

/// "31.2 T multiply-adds/s" or "3.01 TB/s".
std::string rateText(const HardwareRate& rate);

} // namespace refrain::kernels

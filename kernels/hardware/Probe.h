// Work that keeps one part of a device as busy as it can be.
#pragma once

#include "kernels/api/Hardware.h"

#include <cstdint>

namespace refrain::kernels::hardware {

struct Probe {
    HardwareRate rate;
    double workPerRepeat = 0;                      ///< Multiply-adds or bytes.
    std::function<void(std::int64_t repeats)> run; ///< Returns when the work is finished.
};

inline HardwareRate fp32Rate() {
    return {std::string(fp32RateId), "FP32", RateKind::Arithmetic};
}

inline HardwareRate fp64Rate() {
    return {std::string(fp64RateId), "FP64", RateKind::Arithmetic};
}

inline HardwareRate memoryRate() {
    return {std::string(memoryRateId), "Memory", RateKind::Memory};
}

/// The probes own the threads and the memory that they use.
std::vector<Probe> cpuProbes(const Device& device, int threads);
std::vector<Probe> gpuProbes(const Device& device);

/// Only those that a variant's ceiling can depend on.
std::vector<Probe> cpuCeilingProbes(int threads);
std::vector<Probe> gpuCeilingProbes(const Device& device);

} // namespace refrain::kernels::hardware

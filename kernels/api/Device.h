// The processors that can compute a profile on this computer.
#pragma once

#include "kernels/api/Variant.h"

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace refrain::kernels {

struct Device {
    std::string id; ///< "cpu", "gpu0", "gpu1", ...
    DeviceKind kind = DeviceKind::Cpu;
    std::string name;
    int ordinal = 0;           ///< CUDA's number for a GPU.
    int cores = 0;             ///< Usable hardware threads, or a GPU's multiprocessors.
    int computeCapability = 0; ///< 90 for sm_90; 0 on the CPU.
    std::int64_t memoryBytes = 0;
};

struct DeviceList {
    std::vector<Device> devices; ///< Usable GPUs first. The CPU is always there, last.
    std::string whyNoGpu;        ///< A sentence for the user when no GPU is usable; otherwise empty.
};

/// The first call starts the CUDA driver, which can take a second: keep it off the GUI thread.
const DeviceList& availableDevices();

/// The CPU's entry alone, without starting the CUDA driver.
const Device& cpuDevice();

bool canRun(const Device& device, const Variant& variant);

/// A device ran out of memory, or a launch failed.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    DeviceError(const std::string& cause, const std::string& remedy)
        : std::runtime_error(cause + ' ' + remedy), m_causeLength(cause.size()) {}

    /// The message without its advice, for a caller that has found its own way out.
    [[nodiscard]] std::string cause() const { return std::string(what()).substr(0, m_causeLength); }

private:
    std::size_t m_causeLength = std::string::npos;
};

/// The device still works, and a smaller problem may fit.
class DeviceOutOfMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

} // namespace refrain::kernels

// The processors that can compute a profile on this computer.
#pragma once

#include "kernels/api/Variant.h"

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace refrain::kernels {

/// A GPU may run code that was compiled for an older one.
struct LoadedCode {
    int architecture = 0;    ///< 80 for compute_80.
    double productError = 0; ///< The worst that a self-test saw in one tensor-core product, over its largest term.
};

struct Device {
    std::string id; ///< "cpu", "gpu0", "gpu1", ...
    DeviceKind kind = DeviceKind::Cpu;
    std::string name;
    int ordinal = 0;           ///< CUDA's number for a GPU.
    int cores = 0;             ///< Usable hardware threads, or a GPU's multiprocessors.
    int computeCapability = 0; ///< 90 for sm_90; 0 on the CPU.
    std::int64_t memoryBytes = 0;
    int sharedBytesPerBlock = 0;     ///< The most that a GPU block may have; 0 when it is not known.
    bool needsShortLaunches = false; ///< It may drive a display, which freezes during a launch.
    /// Opens the GPU, on the first call. Null for the CPU, and for a GPU that is only described.
    LoadedCode (*loadCode)(int ordinal) = nullptr;
};

struct DeviceList {
    std::vector<Device> devices; ///< Usable GPUs first. The CPU is always there, last.
    std::string whyNoGpu;        ///< A sentence for the user when no GPU is usable; otherwise empty.
};

/// The first call starts the CUDA driver, which can take a second: keep it off the GUI thread. No GPU is opened.
const DeviceList& availableDevices();

/// The CPU's entry alone, without starting the CUDA driver.
const Device& cpuDevice();

/// For a variant on tensor cores this opens the GPU.
bool canRun(const Device& device, const Variant& variant);

/// Those of the variant's that the device can launch, the default first.
std::vector<int> blockSizesOn(const Device& device, const Variant& variant);

/// The relative error that the sieve allows the three tensor-core products of a group of samples.
float tensorEpsilonOf(const Device& device);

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

// The variant to run when nothing has been tuned.
#pragma once

#include "kernels/api/Hardware.h"

#include <cstdint>

namespace refrain {

/// Throws kernels::DeviceError when this build has no variant for the device that supports the kind.
const kernels::Variant& defaultVariant(const kernels::Device& device, const kernels::ProfileSpec& spec,
                                       kernels::Precision precision, std::int64_t window);

/// The same for a device with these rates.
const kernels::Variant& defaultVariant(const kernels::Device& device, const kernels::ProfileSpec& spec,
                                       kernels::Precision precision, std::int64_t window,
                                       std::span<const kernels::HardwareRate> rates);

/// In pairs a second, roughly: for comparing variants and devices. 0 when `rates` does not say.
double expectedSpeedOf(const kernels::Variant& variant, std::span<const kernels::HardwareRate> rates);

/// The table's first index, or draft, that the device can run. Null when there is none for the job.
const kernels::Variant* defaultIndex(const kernels::Device& device, const kernels::ProfileSpec& spec,
                                     kernels::Precision precision);

/// Null when the device has no scan for the job.
const kernels::Variant* defaultScan(const kernels::Device& device, const kernels::ProfileSpec& spec);

} // namespace refrain

// The variant to run when nothing has been tuned.
#pragma once

#include "kernels/api/Device.h"

#include <cstdint>

namespace refrain {

/// Throws kernels::DeviceError when this build has no variant for the device that supports the kind.
const kernels::Variant& defaultVariant(const kernels::Device& device, const kernels::ProfileSpec& spec,
                                       kernels::Precision precision, std::int64_t window);

} // namespace refrain

#include "app/python/Bindings.h"
#include "engine/core/Errors.h"
#include "kernels/api/Device.h"

NB_MODULE(_core, module) {
    using namespace refrain;
    using namespace refrain::python;
    module.attr("version") = REFRAIN_VERSION;
    [[maybe_unused]] const nb::exception<InputError> inputError(module, "InputError", PyExc_ValueError);
    [[maybe_unused]] const nb::exception<kernels::DeviceError> deviceError(module, "DeviceError", PyExc_RuntimeError);
    module.def(
        "devices",
        [] {
            std::vector<std::pair<std::string, std::string>> named;
            for (const kernels::Device& device : kernels::availableDevices().devices) {
                named.emplace_back(device.id, device.name);
            }
            return named;
        },
        nb::call_guard<nb::gil_scoped_release>());
    bindTables(module);
    bindWatching(module);
    bindProfiles(module);
    bindStudies(module);
}

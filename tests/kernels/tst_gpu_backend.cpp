#include "tests/kernels/BackendChecks.h"
#include "tests/support/TestData.h"

#include <QTest>

#include <iostream>

int main(int argc, char** argv) {
    const refrain::kernels::DeviceList& list = refrain::kernels::availableDevices();
    if (list.devices.front().kind != refrain::kernels::DeviceKind::Gpu) {
        std::cout << "SKIP: " << list.whyNoGpu << '\n';
        return refrain::test::skippedExitStatus;
    }
    std::cout << "Testing on " << list.devices.front().name << ", with code for sm_"
              << list.devices.front().loadCode(list.devices.front().ordinal).architecture << '\n';
    refrain::test::BackendChecks checks(list.devices.front());
    return QTest::qExec(&checks, argc, argv);
}

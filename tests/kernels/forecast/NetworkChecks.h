// What the forecasting network must do on every device.
#pragma once

#include "kernels/api/Device.h"

#include <QObject>

namespace refrain::test {

class NetworkChecks : public QObject {
    Q_OBJECT

public:
    explicit NetworkChecks(kernels::Device device) : m_device(std::move(device)) {}

private slots:
    void initTestCase_data();
    void outputsFollowTheEquations();
    void gradientsMatchFiniteDifferences();
    void matchesThePortableCpuCode();
    void trainingRepeatsBitForBit();
    void branchesFollowTheTimeConstants();

private:
    kernels::Device m_device;
};

} // namespace refrain::test

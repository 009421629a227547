#include "tests/kernels/forecast/NetworkChecks.h"

#include <QCoreApplication>
#include <QTest>

namespace refrain::test {
int runAnomalyTests(int argc, char** argv);
int runForecastCommandTests(int argc, char** argv);
int runForecasterTests(int argc, char** argv);
} // namespace refrain::test

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    refrain::test::NetworkChecks network(refrain::kernels::cpuDevice());
    int failures = QTest::qExec(&network, argc, argv);
    failures += refrain::test::runForecasterTests(argc, argv);
    failures += refrain::test::runAnomalyTests(argc, argv);
    failures += refrain::test::runForecastCommandTests(argc, argv);
    return failures > 0 ? 1 : 0;
}

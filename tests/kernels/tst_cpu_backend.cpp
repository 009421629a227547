#include "tests/kernels/BackendChecks.h"

#include <QTest>

int main(int argc, char** argv) {
    refrain::test::BackendChecks checks(refrain::kernels::cpuDevice());
    return QTest::qExec(&checks, argc, argv);
}

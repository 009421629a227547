#include "tests/engine/workbench/Suites.h"

#include <QTest>

int main(int argc, char** argv) {
    int status = 0;
    for (const auto& make : refrain::test::suites()) {
        status |= QTest::qExec(make().get(), argc, argv) != 0 ? 1 : 0;
    }
    return status;
}

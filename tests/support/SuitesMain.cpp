#include "tests/support/Suites.h"

#include <QTest>

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    int status = 0;
    for (const auto& make : refrain::test::suites()) {
        try {
            status |= QTest::qExec(make().get(), argc, argv) != 0 ? 1 : 0;
        } catch (const std::exception& error) { // Left alone, it would loop in Qt Test's handler of crashes.
            qCritical("%s", error.what());
            return 1;
        }
    }
    return status;
}

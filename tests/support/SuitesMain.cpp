// Runs every suite, or only the one whose class the first argument names.
#include "tests/support/Suites.h"

#include <QTest>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

int main(int argc, char** argv) {
    const Application application(argc, argv);
    QStringList arguments = Application::arguments();
    const QString only = arguments.value(1).startsWith("Test") ? arguments.takeAt(1) : QString();
    int status = 0;
    bool hasRun = false;
    for (const auto& make : refrain::test::suites()) {
        try {
            if (const auto suite = make(); QString(suite->metaObject()->className()).endsWith(only)) {
                status |= QTest::qExec(suite.get(), arguments) != 0 ? 1 : 0;
                hasRun = true;
            }
        } catch (const std::exception& error) { // Left alone, it would loop in Qt Test's handler of crashes.
            qCritical("%s", error.what());
            return 1;
        }
    }
    return hasRun ? status : 2;
}

#include "tests/cli/CliRun.h"

#include <QCoreApplication>
#include <QFile>
#include <QProcess>

namespace refrain::test {

void startCli(QProcess& process, const QStringList& arguments) {
    process.start(QCoreApplication::applicationDirPath() + "/refrain-cli", arguments);
}

CliRun finishCli(QProcess& process) {
    if (process.state() != QProcess::NotRunning) {
        process.waitForFinished(-1);
    }
    const bool exited = process.error() == QProcess::UnknownError && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

CliRun runCli(const QStringList& arguments) {
    QProcess process;
    startCli(process, arguments);
    return finishCli(process);
}

QByteArray readFile(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace refrain::test

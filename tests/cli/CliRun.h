// Runs refrain-cli as a user would.
#pragma once

#include <QByteArray>
#include <QJsonDocument>
#include <QString>
#include <QStringList>

class QProcess;

namespace refrain::test {

struct CliRun {
    int status = -1; ///< -1 when the program crashed or did not start.
    QByteArray output;
    QByteArray errors;

    [[nodiscard]] QJsonDocument json() const { return QJsonDocument::fromJson(output); }
};

/// Starts the refrain-cli that lies beside this test program, wherever the two have been copied.
void startCli(QProcess& process, const QStringList& arguments);
CliRun finishCli(QProcess& process);
CliRun runCli(const QStringList& arguments);

/// Empty when the file cannot be read.
QByteArray readFile(const QString& path);

} // namespace refrain::test

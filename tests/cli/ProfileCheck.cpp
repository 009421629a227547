#include "tests/cli/ProfileCheck.h"

#include "tests/support/BruteForce.h"

#include <QList>

#include <cmath>

namespace refrain::test {

QString profileFault(const QByteArray& actualCsv, const QByteArray& expectedCsv, std::span<const double> a,
                     std::span<const double> b, std::int64_t window) {
    const QByteArrayList actualLines = actualCsv.trimmed().split('\n');
    const QByteArrayList expectedLines = expectedCsv.trimmed().split('\n');
    if (!actualLines[0].startsWith("position,distance,index") || actualLines.size() != expectedLines.size()) {
        return QStringLiteral("Got %1 lines under the header %2, expected %3")
            .arg(actualLines.size())
            .arg(actualLines[0].constData())
            .arg(expectedLines.size());
    }

    const BruteForce reference(a, b.empty() ? std::nullopt : std::optional(b), window);
    const std::int64_t neighbours = std::ssize(b.empty() ? a : b) - window + 1;
    const auto isRight = [&](std::int64_t position, const QByteArrayList& actual, const QByteArrayList& expected) {
        if (actual.size() < 3 || actual[0].toLongLong() != position) {
            return false;
        }
        if (expected[0] == "inf") {
            return actual[1] == "inf" && actual[2] == "-1";
        }
        const auto isClose = [&](double distance) {
            return std::abs(distance - expected[0].toDouble()) <= exactTolerance;
        };
        const std::int64_t index = actual[2].toLongLong();
        return isClose(actual[1].toDouble()) && index >= 0 && index < neighbours &&
               isClose(reference.distance(position, index));
    };
    for (qsizetype line = 1; line < actualLines.size(); ++line) {
        if (!isRight(line - 1, actualLines[line].trimmed().split(','), expectedLines[line].trimmed().split(','))) {
            return QString::fromUtf8("Got " + actualLines[line] + ", expected " + expectedLines[line]);
        }
    }
    return {};
}

} // namespace refrain::test

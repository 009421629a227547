// The cases of tests/data/field, through the command line.
#include "tests/cli/CliRun.h"
#include "tests/support/TestData.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <algorithm>
#include <iterator>
#include <utility>

using namespace refrain::test;

namespace {

QString fieldFolder() {
    return QString::fromStdString((dataFolder() / "field").string());
}

QList<QJsonValue> valuesAt(const QJsonValue& root, const QString& path) {
    QList<QJsonValue> nodes{root};
    for (const QString& key : path.split(u'.')) {
        for (const QJsonValue& node : std::exchange(nodes, {})) {
            const QJsonArray elements = node.toArray();
            if (key == u"*") {
                std::copy(elements.begin(), elements.end(), std::back_inserter(nodes));
            } else {
                nodes << (node.isArray() ? node[key.toInt()] : node[key]);
            }
        }
    }
    return nodes;
}

bool isEqual(const QJsonValue& value, const QJsonValue& wanted) {
    return value == wanted ||
           (value.isDouble() && wanted.isDouble() && std::abs(value.toDouble() / wanted.toDouble() - 1) <= 1e-9);
}

bool meets(const QJsonValue& value, const QJsonValue& wanted) {
    if (wanted["between"].isArray()) {
        return value.isDouble() && wanted["between"][0].toDouble() <= value.toDouble() &&
               value.toDouble() <= wanted["between"][1].toDouble();
    }
    if (wanted["contains"].isString()) {
        return value.toString().contains(wanted["contains"].toString(), Qt::CaseInsensitive);
    }
    return wanted["length"].isDouble() ? value.isArray() && value.toArray().size() == wanted["length"].toInt()
                                       : isEqual(value, wanted["equals"]);
}

} // namespace

class TestField : public QObject {
    Q_OBJECT

private slots:
    void cases_data() {
        QTest::addColumn<QJsonObject>("description");
        QFile file(fieldFolder() + "/cases.json");
        QVERIFY(file.open(QIODevice::ReadOnly));
        for (const auto& each : QJsonDocument::fromJson(file.readAll()).array()) {
            QTest::newRow(qPrintable(each.toObject()["name"].toString())) << each.toObject();
        }
    }

    void cases() {
        QFETCH(const QJsonObject, description);
        QStringList arguments = description["args"].toVariant().toStringList();
        arguments.replaceInStrings("{dir}", fieldFolder())
            .replaceInStrings("{}", fieldFolder() + u'/' + description["file"].toString());
        const CliRun run = runCli(arguments);
        QVERIFY2(description["exit"].toVariant().toList().contains(run.status) ||
                     (run.status == 0 && !description.contains("exit")),
                 run.errors.constData());
        QJsonObject output = QJsonDocument::fromJson(run.output).object();
        output["said"] = QString::fromUtf8(run.errors) + output["notices"].toVariant().toStringList().join(u'\n') +
                         output["summary"].toString();
        for (const auto& wanted : description["expect"].toArray()) {
            const auto isWanted = [&](const QJsonValue& value) { return meets(value, wanted); };
            QVERIFY2(std::ranges::any_of(valuesAt(output, wanted.toObject()["path"].toString()), isWanted) !=
                         wanted.toObject()["never"].toBool(),
                     qPrintable(description["what"].toString()));
        }
    }
};

QTEST_GUILESS_MAIN(TestField)
#include "tst_field.moc"

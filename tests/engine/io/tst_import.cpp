// Whole files, the options, the containers and the limits.
#include "engine/io/Preview.h"
#include "tests/engine/io/ImportSupport.h"
#include "tests/engine/io/RandomFile.h"
#include "tests/support/TestData.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QTest>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <random>
#include <thread>

using namespace refrain;
using namespace refrain::test;
using namespace std::string_literals;

namespace {

QByteArray contentsOf(const std::filesystem::path& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

bool same(double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

void compareTime(const Table& table, std::int64_t row, const QJsonValue& expected) {
    if (expected.isDouble()) {
        QCOMPARE(table.time.elapsed.at(static_cast<std::size_t>(row)), expected.toDouble());
    } else { // A fraction is written in as few groups of three digits as it needs.
        QCOMPARE(QString::fromStdString(table.time.text(row)), expected.toString().replace("000Z", "Z"));
    }
}

void compareReading(const Table& table, const QJsonObject& expected) {
    QCOMPARE(table.rows, expected["rows"].toInteger());
    QJsonArray names;
    QJsonArray timeNames;
    for (const Column& column : table.columns) {
        names << QString::fromStdString(column.name);
        if (column.role == ColumnRole::Time) {
            timeNames << names.last();
        }
    }
    QCOMPARE(table.hasHeader ? QJsonValue(names) : QJsonValue(), expected["columns"]);
    QCOMPARE(timeNames, expected["time_columns"].toArray());
    const QStringList kinds{"none", "local", "utc", "elapsed"};
    QCOMPARE(kinds[static_cast<int>(table.time.kind)], expected["time_kind"].toString());
    compareTime(table, 0, expected["first_time"]);
    compareTime(table, table.rows - 1, expected["last_time"]);

    const std::string choice = expected["value_column"].toVariant().toString().toStdString();
    const std::vector<double>& values = table.columns[table.findColumn(choice)].values;
    QVERIFY(same(values.front(), expected["first_value"].toDouble(qQNaN())));
    QVERIFY(same(values.back(), expected["last_value"].toDouble(qQNaN())));
    double sum = 0;
    std::int64_t missing = 0;
    for (const double value : values) {
        sum += std::isnan(value) ? 0 : value;
        missing += std::isnan(value) ? 1 : 0;
    }
    QCOMPARE_LE(std::abs(sum / expected["sum"].toDouble() - 1), 1e-9);
    QCOMPARE(missing, expected["missing"].toInteger());
}

void verifyNames(const QString& message, const QJsonArray& groups) {
    for (const auto& group : groups) {
        QStringList patterns;
        for (const auto& word : group.toArray()) {
            const QString pattern = QRegularExpression::escape(word.toString());
            patterns << (word.toString().toInt() > 0 ? "\\b" + pattern + "\\b" : pattern);
        }
        REFRAIN_VERIFY_CONTAINS(message,
                                QRegularExpression(patterns.join('|'), QRegularExpression::CaseInsensitiveOption));
    }
}

/// More rows than the sample holds.
std::string manyRows(std::string_view row) {
    std::string text;
    for (int i = 0; i < 30'000; ++i) {
        text += row;
    }
    return text;
}

std::string npy(std::string_view type, std::string_view fortran, std::string_view shape, const std::string& data) {
    const std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type, fortran, shape);
    return "\x93NUMPY\x01\x00"s + static_cast<char>(header.size()) + '\0' + header + data;
}

} // namespace

class ImportTest : public QObject {
    Q_OBJECT

private slots:
    void readsCase_data() {
        QTest::addColumn<QJsonObject>("expected");
        const QJsonArray cases = QJsonDocument::fromJson(contentsOf(dataFolder() / "csv/cases.json")).array();
        QVERIFY(!cases.isEmpty());
        for (const auto& entry : cases) {
            QTest::newRow(qPrintable(entry.toObject()["name"].toString())) << entry.toObject();
        }
    }

    void readsCase() {
        QFETCH(const QJsonObject, expected);
        const QJsonObject environment = expected["environment"].toObject();
        for (const QString& name : environment.keys()) {
            qputenv(qPrintable(name), environment[name].toString().toUtf8());
        }
        std::setlocale(LC_ALL, "");
        const auto restore = qScopeGuard([&] {
            for (const QString& name : environment.keys()) {
                qunsetenv(qPrintable(name));
            }
            std::setlocale(LC_ALL, "C");
        });
        const auto source = DataSource::fromPath(dataFolder() / "csv" / expected["file"].toString().toStdString());
        const QJsonArray mustName = expected["message_must_name"].toArray();
        if (expected["outcome"] == "invalid") {
            const QString message = refusal([&] { importTable(source); });
            verifyNames(message, mustName);
            QCOMPARE(QString::fromStdString(previewTable(source).error), message);
            return;
        }
        const ImportResult result = importTable(source);
        verifyNames(noticesOf(result.table), mustName);
        QCOMPARE(result.report.questions.empty(), expected["outcome"] == "read");
        if (expected["outcome"] == "read") {
            compareReading(result.table, expected);
        }
        for (const auto& reading : expected["readings"].toArray()) {
            ImportOptions options;
            options.dayOrder = reading.toObject()["if"] == "day first" ? DayOrder::DayFirst : DayOrder::MonthFirst;
            const ImportResult answered = importTable(source, options);
            compareReading(answered.table, reading.toObject());
            QVERIFY(answered.report.questions.empty());
        }
        // The guesses, given as options, must lead to the same table.
        QCOMPARE(digest(importTable(source, result.report.detected).table), digest(result.table));
    }

    void readsNumericSeriesAsGiven() {
        int files = 0;
        for (const auto& entry : std::filesystem::directory_iterator(dataFolder() / "numeric")) {
            if (entry.path().extension() == ".txt") {
                std::vector<double> expected;
                for (const QByteArray& line : contentsOf(entry.path()).trimmed().split('\n')) {
                    expected.push_back(line.toDouble());
                }
                const Table table = readTable(entry.path());
                QVERIFY2(std::ranges::equal(table.columns.at(0).values, expected, same), table.sourceName.c_str());
                ++files;
            }
        }
        QCOMPARE_GT(files, 20);
    }

    void opensRealRecordings() {
        const auto folder = realDataFolder();
        if (!folder) {
            QSKIP("REFRAIN_REAL_DATA does not name the folder of real recordings.");
        }
        static const QRegularExpression entry(R"(\| (\S+\.(?:csv|txt))[ †]+\| ([\d,]+) \|)");
        int files = 0;
        for (const auto& match : entry.globalMatch(QString::fromUtf8(contentsOf(*folder / "README.md")))) {
            const std::string name = match.captured(1).toStdString();
            const char* const part = std::filesystem::exists(*folder / "series" / name) ? "series" : "anomaly";
            const ImportResult result = importTable(DataSource::fromPath(*folder / part / name));
            QCOMPARE(result.table.rows, match.captured(2).remove(',').toLongLong());
            QVERIFY2(result.report.questions.empty() && result.table.sourceRows.empty(), name.c_str());
            ++files;
        }
        QCOMPARE(files, 24);
    }

    void roundTrips() {
        for (std::uint64_t seed = 0; seed < 500; ++seed) {
            const RandomFile file = randomFile(seed);
            ImportOptions options;
            options.threads = 3;
            options.chunkBytes = 16 + seed * 3;
            Table table;
            const QString outcome = refusal([&] { table = importText(file.bytes, options).table; });
            const QByteArray context = QString("seed %1: %2").arg(seed).arg(outcome).toUtf8();
            QVERIFY2(table.time.nanoseconds == file.nanoseconds, context);
            const std::size_t first = table.columns.size() - file.values.size();
            for (std::size_t i = 0; i < file.values.size(); ++i) {
                QVERIFY2(std::ranges::equal(table.columns.at(first + i).values, file.values[i], same), context);
            }
            for (std::int64_t row = 0; row < table.rows; ++row) {
                QVERIFY2(table.sourceRow(row) == file.sourceRows[static_cast<std::size_t>(row)], context);
            }
        }
    }

    void roundsNumbersCorrectly() {
        std::mt19937_64 random(1);
        std::string text;
        std::vector<double> expected;
        for (int i = 0; i < 20'000; ++i) {
            const auto digits = static_cast<double>(random() >> 11);
            const double value = std::ldexp(digits, static_cast<int>(random() % 90) - 80);
            const QByteArray cell = QByteArray::number(value, i % 2 == 0 ? 'f' : 'g', static_cast<int>(random() % 19));
            text += cell.toStdString() + '\n';
            expected.push_back(cell.toDouble());
        }
        QVERIFY(importText(text).table.columns[0].values == expected);
    }

    void revisesGuessesForLateRows() {
        const auto last = [](const ImportResult& result) { return result.table.columns[1].values.back(); };
        QCOMPARE(last(importText("a;b\n" + manyRows("1;7\n") + "1;7,5\n")), 7.5);
        QCOMPARE(last(importText("a,b\n" + manyRows("1,7.5\n") + "1,\"1,007.5\"\n")), 1007.5);

        const ImportResult grouped = importText("a;b\n" + manyRows("1;987\n") + "1;1.012\n");
        QCOMPARE(last(grouped), 1012);
        QCOMPARE(grouped.report.questions.at(0).choice, ImportChoice::DecimalMark);

        const Table sparse = importText("a,b,c\n" + manyRows("1,,\n") + "1,5,\n1,,hello\n2,6,\n").table;
        QCOMPARE(sparse.columns[1].values.back(), 6);
        QCOMPARE(sparse.columns[2].role, ColumnRole::Text);

        for (const char* late : {"01/13/2024", "13/01/2024"}) {
            const ImportResult dates = importText("date,v\n" + manyRows("01/01/2024,1\n") + late + ",2\n");
            QCOMPARE(dates.table.time.text(30'000), "2024-01-13T00:00:00");
            QVERIFY(dates.report.questions.empty());
        }
        const ImportResult open = importText("date,v\n" + manyRows("01/01/2024,1\n") + "01/02/2024,2\n");
        QCOMPARE(open.report.questions.at(0).choice, ImportChoice::DayOrder);
    }

    void refusesLateRowsThatNoGuessExplains() {
        const auto message = [](const std::string& text) { return refusal([&] { importText(text); }); };
        REFRAIN_VERIFY_CONTAINS(message("a;b\n" + manyRows("1;7.5\n") + "1;7,5\n1;2\n"), "Line 30002, column \"b\"");
        REFRAIN_VERIFY_CONTAINS(message("a,b\n" + manyRows("1,\n") + manyRows("1,5\n1,6\n") + manyRows("1,2.x.1\n")),
                                "Line 90002");
        const std::string january = manyRows("01/01/2024,1\n");
        REFRAIN_VERIFY_CONTAINS(message("d,v\n" + january + "13/01/2024,1\n" + january + "01/13/2024,1\n" + january),
                                "Line 60003");
    }

    void obeysOptions() {
        const auto read = [](const std::string& text, const auto& set) {
            ImportOptions options;
            set(options);
            return digest(importText(text, options).table);
        };
        QCOMPARE(read("\xC3\xA9\n1\n", [](auto& o) { o.encoding = Encoding::Windows1252; }), "Ã© | 1");
        QCOMPARE(read("21,75\n3,05\n", [](auto& o) { o.separator = ','; }), ", | 21 75 | 3 5");
        QCOMPARE(read("a;b\n1.234;1\n", [](auto& o) { o.decimalMark = ','; }), "a,b | 1234 1");
        QCOMPARE(read("a;b\n1,234;1\n", [](auto& o) { o.thousandsMark = ','; }), "a,b | 1234 1");
        QCOMPARE(read("7\n8\n9\n", [](auto& o) { o.header = true; }), "7 | 8 | 9");
        QCOMPARE(read("0,1,2\n.5,.5,.5\n", [](auto& o) { o.header = false; }), ",, | 0 1 2 | 0.5 0.5 0.5");
        QCOMPARE(read("\"x\n5\nv\n1\n", [](auto& o) { o.skipRows = 2; }), "v | 1");
        QCOMPARE(read("v\n1\n2\n", [](auto& o) { o.unitRows = 1; }), "v | 2");
        QCOMPARE(read("a,b\n1,9\n2,8\n", [](auto& o) { o.timeColumns = {{"b"s}}; }), "a,b@ | 8 2 | 9 1");
        QCOMPARE(read("time,v\n1,9\n2,8\n", [](auto& o) { o.timeColumns.emplace(); }), "time,v | 1 9 | 2 8");
        QCOMPARE(read("a,v\n-1.5,9\n", [](auto& o) { o.timeFormat = TimeFormat::EpochSeconds; }),
                 "a@,v | 1969-12-31T23:59:58.500Z 9");
        QCOMPARE(read("d,v\n31/12/45,1\n", [](auto& o) { o.centuryStart = 1900; }), "d@,v | 1945-12-31 1");
        QCOMPARE(read("a,b\n1,2\n3,x\n5,6\n", [](auto& o) { o.textColumns = {"1"}; }), "a,b$ | 1 | 3 | 5");
        QCOMPARE(read("v\nErr\n1\n-1\n", [](auto& o) { o.missingSpellings = {"ERR", "-1"}; }), "v | nan | 1 | nan");
        QCOMPARE(read("v\n1\n-9999.0\n", [](auto& o) { o.fillValues = {-9999}; }), "v | 1 | nan");
        QCOMPARE(read("time,v\n2,9\n1,8\n", [](auto& o) { o.keepFileOrder = true; }), "time@,v | 2 9 | 1 8");
        QCOMPARE(read("time,v\n1,1\n2,2\n4,4\n", [](auto& o) { o.gaps.handling = GapHandling::Fill; }),
                 "time@,v | 1 1 | 2 2 | 3 3 | 4 4");
        REFRAIN_VERIFY_CONTAINS(refusal([&] { read("a,b\n1,2\n", [](auto& o) { o.timeColumns = {{"c"s}}; }); }),
                                "no column \"c\"");
    }

    void readsLeniently() {
        ImportOptions options;
        options.lenient = true;
        const Table table = importText("time,v\n1,1\n2,x\n3,3,3\n4,4\n5,5\n", options).table;
        QCOMPARE(digest(table), "time@,v | 1 1 | 2 nan | 4 4 | 5 5");
        QCOMPARE(table.sourceRow(2), 3);
        REFRAIN_VERIFY_CONTAINS(noticesOf(table), "line 3");
    }

    void readsGzip() {
        QCOMPARE(digest(importText(gzipped("v\n1\n") + gzipped("2\n") + "\0\0"s).table), "v | 1 | 2");
        const std::string packed = gzipped(manyRows("1.5\n"));
        REFRAIN_VERIFY_CONTAINS(refusal([&] { importText(packed.substr(0, packed.size() - 9)); }), "cut short");
    }

    void readsNumPy() {
        const auto read = [](const std::string& bytes) { return digest(importText(bytes).table); };
        QCOMPARE(read(npy("<f8", "False", "(1,)", "\0\0\0\0\0\0\xF8\x3F"s)), " | 1.5");
        QCOMPARE(read(gzipped(npy(">f4", "False", "(1, 1)", "\xBF\xC0\0\0"s))), " | -1.5");
        QCOMPARE(read(npy("<f2", "False", "(2,)", "\0\x3E\0\xFC"s)), " | 1.5 | -inf");
        QCOMPARE(read(npy("<i2", "False", "(2,)", "\xFE\xFF\0\x01"s)), " | -2 | 256");
        QCOMPARE(read(npy("|u1", "False", "(3, 2)", "\1\2\3\4\5\xFF")), ", | 1 2 | 3 4 | 5 255");
        QCOMPARE(read(npy("|u1", "True", "(3, 2)", "\1\2\3\4\5\6")), ", | 1 4 | 2 5 | 3 6");
        QCOMPARE(read(npy("|u1", "False", "(2, 3)", "\1\2\3\4\5\6")), ", | 1 4 | 2 5 | 3 6");
        ImportOptions options;
        options.timeColumns = {{"0"s}};
        QCOMPARE(digest(importText(npy("|u1", "False", "(2, 2)", "\3\4\1\2"), options).table), "@, | 1 2 | 3 4");
        REFRAIN_VERIFY_CONTAINS(refusal([&] { read(npy("<f8", "False", "(2,)", "short")); }), "cut short");
        REFRAIN_VERIFY_CONTAINS(refusal([&] { read(npy("|O", "False", "(2,)", "")); }), "astype");
        REFRAIN_VERIFY_CONTAINS(refusal([&] { read(npy("<f8", "False", "(9999999999999999,)", "")); }), "memory");
    }

    void refusesBeyondLimits() {
        const auto message = [](const std::string& text, const ImportLimits& limits) {
            ImportOptions options;
            options.limits = limits;
            options.chunkBytes = 1000;
            return refusal([&] { importText(text, options); });
        };
        ImportLimits limits;
        REFRAIN_VERIFY_CONTAINS(message(std::string(2'000'000, '1'), limits),
                                "Line 1 is longer than the limit of 1 MiB");
        REFRAIN_VERIFY_CONTAINS(message(manyRows("1,"), limits), "30000 columns");
        limits.lineBytes = 5000;
        REFRAIN_VERIFY_CONTAINS(message(manyRows("1\n") + manyRows("1"), limits), "Line 30001 is longer");
        limits.decompressedBytes = 10'000;
        REFRAIN_VERIFY_CONTAINS(message(gzipped(manyRows("1\n")), limits), "unpacks to more");
        limits.memoryBytes = 100'000;
        REFRAIN_VERIFY_CONTAINS(message(manyRows("1\n"), limits), "of memory");
        REFRAIN_VERIFY_CONTAINS(refusal([] { readTable(dataFolder() / "absent.csv"); }), "Cannot open");
        REFRAIN_VERIFY_CONTAINS(refusal([] { readTable(dataFolder()); }), "folder");
    }

    void reportsProgressAndStops() {
        const auto source = DataSource::fromMemory(manyRows("1.5\n"));
        ImportOptions options;
        options.threads = 4;
        options.chunkBytes = 500;
        std::vector<double> fractions;
        const auto caller = std::this_thread::get_id();
        importTable(source, options, [&](const Progress& progress) {
            QVERIFY(std::this_thread::get_id() == caller);
            fractions.push_back(progress.fraction);
        });
        QVERIFY(fractions.size() > 1 && std::ranges::is_sorted(fractions));
        QCOMPARE(fractions.back(), 1);

        std::stop_source stop;
        const auto requestStop = [&](const Progress&) { stop.request_stop(); };
        QVERIFY_THROWS_EXCEPTION(Stopped, importTable(source, options, requestStop, stop.get_token()));
    }

    void previewsAFileThatCannotBeRead() {
        const Preview preview =
            previewTable(DataSource::fromMemory("Log\ntime;v;\n1;1,5;\n2;2x1;\n;3;\n" + manyRows("400;2,5;\n")), {}, 4);
        REFRAIN_VERIFY_CONTAINS(QString::fromStdString(preview.error), "Line 4, column \"v\"");
        QVERIFY(!preview.wholeFile);
        QCOMPARE(preview.lines.at(0), "Log");
        QCOMPARE(preview.report.detected.separator, ';');
        QCOMPARE(preview.report.detected.decimalMark, ',');
        QCOMPARE(preview.report.detected.skipRows, 1);
        QCOMPARE(preview.table.columns.size(), 2U);
        QCOMPARE(preview.table.columns[1].values.at(0), 1.5);
        QCOMPARE(preview.rows.size(), 4U);
        QCOMPARE(preview.rows[1].line, 4);
        QVERIFY(preview.rows[1].cells.at(1).unreadable && !preview.rows[1].cells.at(0).unreadable);
        QCOMPARE(preview.rows[2].tableRow, -1);
        QCOMPARE(preview.rows[3].tableRow, 2);
    }
};

QTEST_APPLESS_MAIN(ImportTest)
#include "tst_import.moc"

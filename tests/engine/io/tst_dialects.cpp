// Small files in the forms that real exports take, each with its one right reading.
#include "tests/engine/io/ImportSupport.h"

#include <QTest>

using namespace refrain;
using namespace refrain::test;
using namespace std::string_literals;

namespace {

void addReadingColumns() {
    QTest::addColumn<QByteArray>("file");
    QTest::addColumn<QString>("expected");
    QTest::addColumn<QString>("notice");
}

/// `notice` is part of a notice. It starts with '?' when a question is due; otherwise there must be none.
void reading(const char* name, const std::string& file, const char* expected, const char* notice = "") {
    QTest::newRow(name) << QByteArray::fromStdString(file) << QString::fromUtf8(expected) << QString::fromUtf8(notice);
}

void checkReading() {
    QFETCH(const QByteArray, file);
    QFETCH(const QString, expected);
    QFETCH(const QString, notice);
    for (const ImportOptions& options : equivalentOptions()) {
        ImportResult result;
        QCOMPARE(refusal([&] { result = importText(file.toStdString(), options); }), "accepted");
        QCOMPARE(digest(result.table), expected);
        const bool asks = notice.startsWith('?');
        REFRAIN_VERIFY_CONTAINS(noticesOf(result.table), notice.mid(asks ? 1 : 0));
        QVERIFY2(result.report.questions.empty() != asks, qPrintable(noticesOf(result.table)));
    }
}

} // namespace

class DialectsTest : public QObject {
    Q_OBJECT

private slots:
    void readsLayouts_data();
    void readsLayouts() { checkReading(); }
    void readsNumbers_data();
    void readsNumbers() { checkReading(); }
    void findsTime_data();
    void findsTime() { checkReading(); }
    void readsStamps_data();
    void readsStamps();
    void refuses_data();
    void refuses();
};

void DialectsTest::readsLayouts_data() {
    addReadingColumns();
    const char* const plain = "a,b | 1.5 7 | 2.5 3";
    reading("pipes", "a|b\n1.5|7\n2.5|3\n", plain);
    reading("runs of blanks", "  a     b\n 1.5 \t 7 \n 2.5   3\n", plain);
    reading("padded commas", "a , b\n1.5 ,  \"7\"\n2.5, 3\n", plain);
    reading("CR", "a,b\r1.5,7\r2.5,3", plain);
    reading("CR CR LF", "a\r\r\n1.5\r\r\n2.5\r\r\n", "a | 1.5 | 2.5");
    reading("sep line", "sep=:\na:b\n1.5:7\n2.5:3\n", plain);
    reading("Ctrl-Z", "a,b\n1.5,7\n2.5,3\n\x1A", plain);
    reading("zeros after power loss", "a,b\n1.5,7\n2.5,3\n\0\0\0\0\0\0\0\0"s, plain);
    reading("Windows-1252", "\xB0\x43;\x80\n1,5;7\n", "°C,€ | 1.5 7");
    reading("UTF-16 without a mark", "\0a\0\n\0001\0\n\0002\0\n"s, "a | 1 | 2");
    reading("UTF-16 surrogates", "\xFF\xFE\x3D\xD8\x00\xDE\n\0001\0"s, "😀 | 1");
    reading("NumPy's commented header", "# made today\n# a b\n1.5 7\n2.5 3\n", plain);
    reading("comments", "# x, y, \"z\na,b\n1.5,7\n# pause,\"here\n2.5,3\n", plain, "line 4");
    reading("Markdown", "| a | b |\n|---|---|\n| 1.5 | 7 |\n| 2.5 | 3 |\n", plain);
    reading("psql", "  a  | b\n-----+---\n 1.5 | 7\n 2.5 | 3\n(2 rows)\n", plain, "last line");
    reading("settings above", "Rate,100\nGain,2.5\na,b\n1.5,7\n2.5,3\n", plain, "Lines 1 to 2");
    reading("group names", "Inlet,\na,b\n1.5,7\n2.5,3\n", plain, "Inlet");
    reading("units", "a,b\n[m],kW\n1.5,7\n2.5,3\n", plain, "units");
    reading("dashes for units", "a,b\n,-\n1.5,7\n2.5,3\n", plain, "units");
    reading("unit of one column", "Voltage\nmV\n1\n2\n", "Voltage | 1 | 2", "units");
    reading("Campbell logger",
            "TOA5,site,CR1000,17\nTIMESTAMP,RECORD,T\nTS,RN,Deg C\n,,Avg\n2024-01-01,4,1.5\n2024-01-02,5,NAN\n",
            "TIMESTAMP@,RECORD#,T | 2024-01-01 1.5 | 2024-01-02 nan");
    reading("names with blanks", "flow rate   level (m)\n1.5  7\n2.5  3\n", "flow rate,level (m) | 1.5 7 | 2.5 3");
    reading("stamps between blanks", "time v\n2024-01-01 10:00:00 7\n2024-01-01 11:00:00 3\n",
            "time@,time (time of day)@,v | 2024-01-01T10:00:00 7 | 2024-01-01T11:00:00 3");
    reading("pandas index", ",v\n0,1.5\n3,2.5\n2,1\n", "#,v | 1.5 | 2.5 | 1");
    reading("pandas series", ",0\n0,1.5\n1,2.5\n", "#,0 | 1.5 | 2.5");
    reading("pandas numbered columns", "0,1,2\n0.5,1.5,0.1\n0.2,2.5,0.3\n", "0,1,2 | 0.5 1.5 0.1 | 0.2 2.5 0.3",
            "?header");
    reading("pandas missing in one column", "v\n\"\"\n1\n\"\"\n", "v | nan | 1 | nan");
    reading("R row names", "\"a\" \"b\"\n\"1\" 1.5 7\n\"2\" 2.5 3\n", "#,a,b | 1.5 7 | 2.5 3", "shorter");
    reading("R dates as row names", "v\n2024-01-01,1.5\n2024-01-02,2\n", "@,v | 2024-01-01 1.5 | 2024-01-02 2");
    reading("last name lacking", "time,v\n2024-01-01,1.5,ok\n", "time@,v,$ | 2024-01-01 1.5", "?shorter");
    reading("counter without header", "0,1.5\n1,0.5\n2,2.5\n", "#, | 1.5 | 0.5 | 2.5", "row labels");
    reading("rising integers alone", "0\n1\n2\n3\n4\n5\n", " | 0 | 1 | 2 | 3 | 4 | 5");
    reading("a word before the first value", "about 1.5\n2.5\n3.5\n", "about 1.5 | 2.5 | 3.5", "?header");
    reading("missing first", "nan\n1\n", " | nan | 1");
    reading("blank in one column", "v\n\n1\n\n2\n\n\n", "v | nan | 1 | nan | 2", "2 lines, first line 2");
    reading("blank among several", "a,b\n1.5,7\n\n2.5,3\n,\n,\n", plain);
    reading("empty columns", ",a,,b,c,\n,1.5,,7,,\n,2.5,,3,,\n", "a,b,c$ | 1.5 7 | 2.5 3", "without any values");
    reading("notes left out", "v,note\n1\n2,x\n3\n4,y\n5,z\n6\n7,q\n8,r\n", "v,note$ | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8");
    reading("quoted line ends", "\"a\nb\",note\n1,\"x\r\n\"\"y\"\"\"\n2,5\" pipe\n", "a b,note$ | 1 | 2");
    reading("stray quotes", "v,note\n1,\"x\n2,y\n3,z\"\n4,w\n", "v,note$ | 1 | 4", "stray quote");
    reading("joined exports", "Log\na,b\nm,s\n1.5,7\n\xEF\xBB\xBFLog\n\"a\",\"b\"\nm,s\n2.5,3\n", plain, "repeated");
    reading("joined under other titles", "Log of 1.5.\na,b\n1.5,7\n\nLog of 2.5.\na,b\n2.5,3\n", plain, "repeated");
    reading("numbers inside text", "lot,v\nlot 17 of 2024 a,1\nlot 18 of 2024 b,2\n", "lot$,v | 1 | 2");
    reading("first row missing", "a,b\n,\n1.5,7\n", "a,b | nan nan | 1.5 7", "line 2");
    reading("last line short", "a,b\n1.5,7\n2.5,3\n4.", plain, "line 4");
    reading("last line inside a quote", "a,b\n1.5,7\n2.5,3\n4,\"1", plain, "line 4");
    reading("last time cut short", "v,date\n1,2024-01-20\n2,2024-01-21\n3,2024-01-2",
            "v,date@ | 2024-01-20 1 | 2024-01-21 2", "cut short");
    reading("footer", "a,b\n1.5,7\n2.5,3\n\nSource: us\nCopyright, all of it\n", plain, "last 2 lines");
    reading("rows in quotes", "\"a,\"\"b\"\"\"\r\n\"1.5,7\"\r\n\"2.5,3\"", plain, "inside one cell");
    reading("rows before empty cells", "a,b;;\n1.5,7;;\n2.5,3;;\n;;\n", plain, "inside one cell");
    reading("rows in quotes before empty cells", "\"a;b\",\n\"1,5;7\",\n\"2,5;3\",\n", plain, "inside one cell");
    reading("quoted numbers are no rows", "\"a, b\"\n\"1,234.5\"\n\"2,000.5\"\n", "a, b | 1234.5 | 2000.5");
    reading("decimal commas before empty cells", "a;\n1,5;\n2,5;\n", "a | 1.5 | 2.5");
    reading("single quotes", "'a','b'\n'1.5','7'\n'2.5','3'\n", plain);
    reading("empty quotes first", "\"\"\n1\n2\n", " | nan | 1 | 2");
    reading("a constant identifier", "sensor_id,v\n7,1\n7,2\n7,3\n7,4\n7,5\n", "sensor_id#,v | 1 | 2 | 3 | 4 | 5");
    reading("nitric oxide", "mean NO,v\n7,1\n8,1\n7,1\n6,1\n7,1\n", "mean NO,v | 7 1 | 8 1 | 7 1 | 6 1 | 7 1");
    reading("totals", "item,v\nx,1\ny,2\nTotal,3\n", "item$,v | 1 | 2", "sums up");
}

void DialectsTest::readsNumbers_data() {
    addReadingColumns();
    reading("forms", "v\n+1.\n-.5\n1E3\n1.5D+02\n−2\n１２\n-inf\n0.1000000000000000055\n",
            "v | 1 | -0.5 | 1000 | 150 | -2 | 12 | -inf | 0.1");
    reading("spellings", "v\n1\nNA\n#N/A\nnull\n#DIV/0!\n-\n\\N\n2\n", "v | 1 | nan | nan | nan | nan | nan | nan | 2");
    reading("Home Assistant", "state\n1\nunavailable\nunknown\n2\n", "state | 1 | nan | nan | 2");
    reading("German", "a;b\n1.234,5;1.234\n7,25;987\n", "a,b | 1234.5 1234 | 7.25 987");
    reading("French", "a;b\n1\u202F234,5;1\n2\u00A0000;2\n3 000,25;1\n", "a,b | 1234.5 1 | 2000 2 | 3000.25 1");
    reading("Swiss", "a;b\n1'234.5;1\n2’000;2\n", "a,b | 1234.5 1 | 2000 2");
    reading("Indian", "a\tb\n12,34,567.5\t1\n", "a,b | 1234567.5 1");
    reading("marks differ by column", "a;b\n1,5;2.5\n", "a,b | 1.5 2.5");
    reading("quoted decimal commas", "a,b\n\"1,5\",2\n\"1,250\",3\n", "a,b | 1.5 2 | 1.25 3");
    reading("either mark", "a\tb\n1,234\t1\n2,345\t2\n", "a,b | 1.234 1 | 2.345 2", "?thousands");
    reading("either, with semicolons", "a;b\n1,234;1\n2,345;2\n", "a,b | 1.234 1 | 2.345 2", "thousands");
    reading("one column of decimal commas", "Wert\n21,75\n3,5\n", "Wert | 21.75 | 3.5");
    reading("the same, some whole", "21,75\n3\n4,5\n", " | 21.75 | 3 | 4.5");
    reading("the same, no header", "21,75\n3,05\n", " | 21.75 | 3.05", "?two columns");
    reading("two columns of integers", "995,1011\n990,980\n", ", | 995 1011 | 990 980", "?one number");
    reading("one column with thousands", "sales\n1,414.78\n987.5\n", "sales | 1414.78 | 987.5");
    reading("currency", "v,w\n\"$1,200.50\",5 €\n-$3,6 €\n($4.00),7€\n", "v,w | 1200.5 5 | -3 6 | -4 7");
    reading("trailing minus", "a;b\n1,5-;1\n", "a,b | -1.5 1");
    reading("percent", "v\n12.5%\n-3 %\n0\n", "v | 12.5 | -3 | 0");
    reading("units", "v\n12.5 kW\n3 kW\n", "v | 12.5 | 3");
    reading("booleans", "open,state\nTRUE,on\nfalse,standby\n", "open,state$ | 1 | 0");
    reading("kept as text", "a,b\n=\"007\",'5\n", "a,b | 7 5");
    reading("fill value", "v\n1\n-9999\n2\n", "v | 1 | -9999 | 2", "-9999 in \"v\"");
}

void DialectsTest::findsTime_data() {
    addReadingColumns();
    reading("not first", "v,when\n1,2024-01-02\n2,2024-01-01\n", "v,when@ | 2024-01-01 2 | 2024-01-02 1", "newest");
    reading("beside a constant date", "exported,at,v\n2024-05-05,2024-01-01,1\n2024-05-05,2024-01-02,2\n",
            "exported$,at@,v | 2024-01-01 1 | 2024-01-02 2");
    reading("time before date", "Time,Date,v\n1:30 PM,13/01/2024,1\n", "Time@,Date@,v | 2024-01-13T13:30:00 1");
    reading("date and hour", "date,hour,v\n2024-01-01,23,1\n2024-01-01,24,2\n",
            "date@,hour@,v | 2024-01-01T23:00:00 1 | 2024-01-02 2");
    reading("sunrise is no time of day", "date,sunrise,v\n2024-01-01,8:15,1\n2024-01-02,8:14,2\n",
            "date@,sunrise$,v | 2024-01-01 1 | 2024-01-02 2");
    reading("parts", "Year,Month,Day,Hour,v\n2024,1,31,5,1\n", "Year@,Month@,Day@,Hour@,v | 2024-01-31T05:00:00 1");
    reading("day of year", "YEAR,DOY,v\n2024,5,1\n2024,60,2\n2024,366,3\n",
            "YEAR@,DOY@,v | 2024-01-05 1 | 2024-02-29 2 | 2024-12-31 3");
    reading("day of year and hour", "year,day_of_year,hour,v\n2023,60,7,1\n",
            "year@,day_of_year@,hour@,v | 2023-03-01T07:00:00 1");
    reading(".NET ticks", "timestamp,v\n638396640000000001,1\n", "timestamp@,v | 2024-01-01T00:00:00.000000100 1",
            "?epoch-ns");
    reading("compact", "date,v\n20240131,1\n20240201,2\n", "date@,v | 2024-01-31 1 | 2024-02-01 2");
    reading("compact with time", "date,time,v\n20240131,093000,1\n20240131,093100,2\n",
            "date@,time@,v | 2024-01-31T09:30:00 1 | 2024-01-31T09:31:00 2");
    reading("clock without zeros", "date,time,v\n2024-01-31,50,1\n2024-01-31,100,2\n",
            "date@,time@,v | 2024-01-31T00:50:00 1 | 2024-01-31T01:00:00 2");
    reading("AM and PM apart", "1/31/2024 11:00 AM 1\n1/31/2024 1:00 PM 2\n",
            "@,@,@, | 2024-01-31T11:00:00 1 | 2024-01-31T13:00:00 2");
    reading("an even x", "x,y\n0,5\n.5,3\n1,4\n1.5,1\n2,2\n", "x@,y | 0 5 | 0.5 3 | 1 4 | 1.5 1 | 2 2");
    reading("one day, many forms",
            "t,v\n2024-01-31T01:00:00+01:00,1\n2024-01-31T01:00:00.5+01:00,2\n"
            "2024-01-31T01:00:01.0000000019+01:00,3\n2024-01-31T01:00:00-01:00,4\n2024-01-31T24:00:00-01:00,5\n",
            "t@,v | 2024-01-31T00:00:00Z 1 | 2024-01-31T00:00:00.500Z 2 | 2024-01-31T00:00:01.000000001Z 3 | "
            "2024-01-31T02:00:00Z 4 | 2024-02-01T01:00:00Z 5");
    reading("epoch with fraction", "ts,v\n1700000000.123456789,1\n", "ts@,v | 2023-11-14T22:13:20.123456789Z 1");
    reading("epoch microseconds", "time,v\n1700000000000001,1\n", "time@,v | 2023-11-14T22:13:20.000001Z 1");
    reading("epoch nanoseconds", "time,v\n1700000000000000001,1\n", "time@,v | 2023-11-14T22:13:20.000000001Z 1");
    reading("epoch beside dates", "unix,date,v\n1704067200,2024-01-01,1\n1704153600,2024-01-02,2\n",
            "unix#,date@,v | 2024-01-01 1 | 2024-01-02 2");
    reading("counter in the epoch range", "time_us,v\n1700000000,1\n1700000100,2\n",
            "time_us@,v | 1700000000 1 | 1700000100 2");
    reading("meter in the epoch range", "energy,v\n1700000000,1\n1700000100,2\n",
            "energy,v | 1700000000 1 | 1700000100 2");
    reading("durations are values", "response_time,v\n5,1\n3,2\n9,3\n", "response_time,v | 5 1 | 3 2 | 9 3");
    reading("years", "Year,v\n1700,5\n1701,11\n", "Year@,v | 1700 5 | 1701 11");
    reading("serial dates", "date,v\n45413,1\n45413.0069444444,2\n", "date@,v | 2024-05-01 1 | 2024-05-01T00:10:00 2",
            "?serial");
    reading("serial dates and times", "Date,Time,v\n45413,22:00,1\n45414,01:00,2\n",
            "Date@,Time@,v | 2024-05-01T22:00:00 1 | 2024-05-02T01:00:00 2", "?serial");
    reading("past midnight", "time,v\n23:59:58,1\n23:59:59,2\n00:00:00,3\n00:00:01,4\n00:00:02,5\n",
            "time@,v | 86398 1 | 86399 2 | 86400 3 | 86401 4 | 86402 5", "next day");
    reading("durations", "t,v\n0 days 00:00:01.5,1\n1 days 00:00:00,2\n", "t@,v | 1.5 1 | 86400 2");
    reading("before 1678", "date,v\n1659-01-01,1\n1660-01-01,2\n1661-01-01,3\n", "date@,v | 1659 1 | 1660 2 | 1661 3",
            "decimal years");
    reading("two-digit years", "date,v\n30/12/99,1\n31/12/99,2\n01/01/00,3\n",
            "date@,v | 1999-12-30 1 | 1999-12-31 2 | 2000-01-01 3", "1950 to 2049");
    reading("two-digit years first", "date,v\n24-01-30,1\n24-01-31,2\n", "date@,v | 2024-01-30 1 | 2024-01-31 2",
            "?year first");
    reading("the smoother order", "date,v\n05/01/2024,1\n05/02/2024,2\n", "date@,v | 2024-05-01 1 | 2024-05-02 2",
            "?month first");
    reading("unknown format", "time,v\nnoon,1\ndusk,2\n", "time$,v | 1 | 2", "?no known format");
    reading("stacked series", "date,v\n2024-01-01,1\n2024-01-02,2\n2024-01-01,3\n2024-01-02,4\n",
            "date@,v | 2024-01-01 1 | 2024-01-01 3 | 2024-01-02 2 | 2024-01-02 4", "?keep the file's order");
}

void DialectsTest::readsStamps_data() {
    QTest::addColumn<QString>("expected");
    for (const auto& [written, meant] : std::initializer_list<std::pair<const char*, const char*>>{
             {"2024-01-31T12:00:00.123456789+05:30", "2024-01-31T06:30:00.123456789Z"},
             {"2024-01-31 12:00:00 -0800", "2024-01-31T20:00:00Z"},
             {"2024-01-31 12:00:00+01", "2024-01-31T11:00:00Z"},
             {"2024-01-31T12:00Z", "2024-01-31T12:00:00Z"},
             {"2024-01-31 12:00:00 UTC", "2024-01-31T12:00:00Z"},
             {"2024-01-31 12:00:00 PST", "2024-01-31T20:00:00Z"},
             {"2024-01-31 12:00:00 IST", "2024-01-31T12:00:00"},
             {"2024-01-31T12:00:00+01:00[Europe/Paris]", "2024-01-31T11:00:00Z"},
             {"2024-01-31 12:00:00,250", "2024-01-31T12:00:00.250"},
             {"2024-01-31 12:00:00:250", "2024-01-31T12:00:00.250"},
             {"2024-01-31 24:00", "2024-02-01T00:00:00"},
             {"2016-12-31T23:59:60Z", "2016-12-31T23:59:59.999999999Z"},
             {"1969-12-31 23:59:59.5", "1969-12-31T23:59:59.500"},
             {"20240131T120000Z", "2024-01-31T12:00:00Z"},
             {"20240131120005", "2024-01-31T12:00:05"},
             {"2024/1/31 7:05", "2024-01-31T07:05:00"},
             {"2024.01.31 12:00", "2024-01-31T12:00:00"},
             {"2024-01-31_12-00-05", "2024-01-31T12:00:05"},
             {"31/01/2024 18.30.00", "2024-01-31T18:30:00"},
             {"1/31/2024 12:05 AM", "2024-01-31T00:05:00"},
             {"1/31/2024, 12:05:01\u202Fp.m.", "2024-01-31T12:05:01"},
             {"31-Jan-2024 3PM", "2024-01-31T15:00:00"},
             {"31JAN2024:12:00:00", "2024-01-31T12:00:00"},
             {"[31/Jan/2024:12:00:00 -0700]", "2024-01-31T19:00:00Z"},
             {"January 31st, 2024 at 1:00 PM", "2024-01-31T13:00:00"},
             {"Wed, 31 Jan 2024 12:00:00 GMT", "2024-01-31T12:00:00Z"},
             {"Wed Jan 31 12:00:00 CET 2024", "2024-01-31T11:00:00Z"},
             {"Wed Jan 31 2024 12:00:00 GMT+0100 (Central European Standard Time)", "2024-01-31T11:00:00Z"},
             {"3. März 2024", "2024-03-03T00:00:00"},
             {"3 de agosto de 2024", "2024-08-03T00:00:00"},
             {"2024年1月31日 12:00", "2024-01-31T12:00:00"},
             {"31.01.2024 08:00 - 31.01.2024 09:00", "2024-01-31T08:00:00"},
             {"2024-02", "2024-02-01T00:00:00"},
             {"Feb-24", "2024-02-01T00:00:00"},
             {"2024Q3", "2024-07-01T00:00:00"},
             {"2020-W53-5", "2021-01-01T00:00:00"},
         }) {
        QTest::newRow(written) << meant;
    }
}

void DialectsTest::readsStamps() {
    QFETCH(const QString, expected);
    const Table table = importText(fmt::format("time;v\n{};1\n", QTest::currentDataTag())).table;
    QCOMPARE(QString::fromStdString(table.time.text(0)), expected);
}

void DialectsTest::refuses_data() {
    QTest::addColumn<QByteArray>("file");
    QTest::addColumn<QString>("cause");
    const auto row = [](const char* name, const std::string& file, const char* cause) {
        QTest::newRow(name) << QByteArray::fromStdString(file) << cause;
    };
    const std::string days = "2024-01-05,5\n2024-01-06,6\n2024-01-07,7\n";
    row("empty", " \n", "empty");
    row("workbook", "PK\x03\x04....", "workbook");
    row("binary", "\x01\x02\x03\x04\x05\x06", "binary");
    row("XML", "<?xml version=\"1.0\"?>\n<v>1</v>", "XML");
    row("all missing", "v\nNA\nNA\n", "numeric");
    row("typo in the first row", "v\n1.2.3\n4\n5\n", "Line 2, column \"v\"");
    row("typo without a header", "1\n2\n3..1\n4\n5\n6\n", "Line 3, column 1");
    row("two typos", "1\n2..1\n3..1\n4\n5\n6\n7\n", "Line 2");
    row("bad first value", "time,v\n2024-01-01,1..5\n" + days, "Line 2, column \"v\"");
    row("bad first time", "time,v\n2024-01-0x,1\n" + days, "Line 2, column \"time\"");
    row("no such day", "time,v\n" + days + "2024-02-30,1\n" + days, "Line 5, column \"time\"");
    row("no such minute", "time,v\n2024-01-01 10:59:00,1\n2024-01-01 10:60:00,1\n" + days, "Line 3");
    row("no time", "time,v\n" + days + ",1\n" + days, "time is missing");
    row("far future", "time,v\n" + days + "9999-12-31,1\n" + days, "2261");
    row("one zone", "time,v\n" + days + "2024-01-08T00:00Z,1\n" + days, "time zone");
    row("both day orders", "d,v\n13/01/2024,1\n14/01/2024,1\n01/15/2024,1\n16/01/2024,1\n", "Line 4");
    row("damaged rows below the header", "a,b,c\n1.5,x\nx;y\n1,2.5,3\n4,5.5,6\n7,8.5,9\n", "Line 2");
    row("short first row", "time,v\n2024-01-01\n" + days, "Line 2 has 1 field");
    row("short row", "time,v\n" + days + "2024-01-08\n" + days, "Line 5 has 1 field");
    row("unquoted decimal commas", "time,v\n2024-01-01,21,75\n2024-01-02,22,5\n", "Line 2 has 3 fields");
    row("columns swapped midway", "a,b\n1,2.5\n3,4.5\n3,4.5\nb,a\n5,6.5\n", "Line 5");
    row("units mixed", "v\n1 kW\n2 kW\n3 MW\n4 kW\n", "Line 4");
    row("percent and fraction", "v\n10%\n0.5\n20%\n", "Line 3");
    row("bad groups", "a;b\n1,234.5;1\n12,34.5;1\n2.5;1\n", "Line 3");
    row("overflow", "v\n1\n1e999\n2\n", "Line 3");
    row("open quote", "v,note\n1,a\n2,b\n3,\"c\n4,d\n5,e\n", "Line 4, field 2");
    row("several bad last rows", "time,v\n" + days + "2024-01-08,1..5\n2024-01-09,2..5\n", "Line 5");
}

void DialectsTest::refuses() {
    QFETCH(const QByteArray, file);
    QFETCH(const QString, cause);
    for (const ImportOptions& options : equivalentOptions()) {
        REFRAIN_VERIFY_CONTAINS(refusal([&] { importText(file.toStdString(), options); }), cause);
    }
}

QTEST_APPLESS_MAIN(DialectsTest)
#include "tst_dialects.moc"

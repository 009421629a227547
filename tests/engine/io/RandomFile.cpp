#include "tests/engine/io/RandomFile.h"

#include "tests/engine/io/ImportSupport.h"

#include <QDateTime>
#include <QLocale>

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>

namespace refrain::test {
namespace {

class Dice {
public:
    explicit Dice(std::uint64_t seed) : m_engine(seed) {}

    std::int64_t below(std::int64_t count) {
        return static_cast<std::int64_t>(m_engine() % static_cast<std::uint64_t>(count));
    }
    bool oneIn(std::int64_t count) { return below(count) == 0; }

    template <typename Value>
    Value pick(std::initializer_list<Value> values) {
        return values.begin()[below(std::ssize(values))];
    }

private:
    std::mt19937_64 m_engine;
};

struct Dialect {
    QChar separator;
    QChar decimalMark;
    QString thousandsMark;
    QString lineEnd;
    QString timeFormat; ///< Empty for epoch milliseconds.
    QString missing;
    bool quoteAll = false;
    bool notes = false;
};

Dialect randomDialect(Dice& dice) {
    Dialect dialect;
    dialect.separator = QLatin1Char(dice.pick({',', ';', '\t', '|'}));
    dialect.decimalMark = QLatin1Char(dice.pick({'.', '.', ','}));
    dialect.thousandsMark = dice.pick({"", "", dialect.decimalMark == '.' ? "," : ".", "\u00A0", "'"});
    dialect.lineEnd = dice.pick({"\n", "\r\n", "\r"});
    dialect.timeFormat = dice.pick({"yyyy-MM-ddTHH:mm:ss", "yyyy-MM-dd HH:mm:ss.zzz'Z'", "dd.MM.yyyy HH:mm:ss",
                                    "M/d/yyyy h:mm:ss AP", "dd/MM/yyyy HH:mm:ss", "MMM d, yyyy HH:mm:ss", ""});
    dialect.missing = dice.pick({"", "NA", "NaN", "#N/A", "null"});
    dialect.quoteAll = dice.oneIn(4);
    dialect.notes = dice.oneIn(2);
    return dialect;
}

QString line(QStringList cells, const Dialect& dialect) {
    for (QString& cell : cells) {
        if (dialect.quoteAll || cell.contains(dialect.separator) || cell.contains('"') || cell.contains('\n')) {
            cell = '"' + cell.replace('"', "\"\"") + '"';
        }
    }
    return cells.join(dialect.separator) + dialect.lineEnd;
}

QString numberText(std::int64_t hundredths, const Dialect& dialect) {
    QString whole = QString::number(std::abs(hundredths) / 100);
    for (qsizetype at = whole.size() - 3; at > 0; at -= 3) {
        whole.insert(at, dialect.thousandsMark);
    }
    return (hundredths < 0 ? "-" : "") + whole + dialect.decimalMark +
           QString::number(std::abs(hundredths) % 100).rightJustified(2, '0');
}

std::string encoded(const QString& text, Dice& dice) {
    switch (dice.below(5)) {
    case 0:
        return "\xEF\xBB\xBF" + text.toStdString();
    case 1:
        return text.toLatin1().toStdString();
    case 2: {
        const QString marked = QChar(QChar::ByteOrderMark) + text;
        return {reinterpret_cast<const char*>(marked.utf16()), static_cast<std::size_t>(2 * marked.size())};
    }
    default:
        return text.toStdString();
    }
}

} // namespace

RandomFile randomFile(std::uint64_t seed) {
    Dice dice(seed);
    const Dialect dialect = randomDialect(dice);
    RandomFile file;
    file.values.resize(static_cast<std::size_t>(1 + dice.below(3)));

    // The rows span more than 13 days, which settles the day order.
    const std::int64_t rows = 20 + dice.below(200);
    const std::int64_t step = 86'400 + dice.below(100'000);
    const std::int64_t start = 1'000'000'000 + dice.below(700'000'000);
    QStringList lines;
    for (std::int64_t row = 0; row < rows; ++row) {
        const std::int64_t milliseconds = (start + row * step) * 1000;
        file.nanoseconds.push_back(milliseconds * 1'000'000);
        const QDateTime utc = QDateTime::fromString("1970-01-01T00:00:00Z", Qt::ISODate).addMSecs(milliseconds);
        QStringList cells{dialect.timeFormat.isEmpty() ? QString::number(milliseconds)
                                                       : QLocale::c().toString(utc, dialect.timeFormat)};
        if (dialect.notes) {
            cells << dice.pick({"ok", "a, b; c", "two\nlines", "5\" pipe", "", "café|bar\tbaz"});
        }
        for (std::vector<double>& column : file.values) {
            const std::int64_t size = dice.pick({500, 500'000, 500'000'000});
            const std::int64_t hundredths = dice.below(2 * size) - size;
            const bool missing = dice.oneIn(15);
            column.push_back(missing ? std::numeric_limits<double>::quiet_NaN()
                                     : static_cast<double>(hundredths) / 100);
            cells << (missing ? dialect.missing : numberText(hundredths, dialect));
        }
        lines << line(cells, dialect);
    }

    std::vector<std::int64_t> order(static_cast<std::size_t>(rows));
    std::iota(order.begin(), order.end(), 0);
    if (dice.oneIn(4)) {
        std::ranges::reverse(order);
    }
    for (std::int64_t swaps = dice.pick<std::int64_t>({0, 0, 2, rows}); swaps > 0; --swaps) {
        const auto first = static_cast<std::size_t>(dice.below(rows));
        std::swap(order[first], order[static_cast<std::size_t>(dice.below(rows))]);
    }

    QStringList names{"time"};
    names += dialect.notes ? QStringList{"note"} : QStringList();
    names += QStringList{"Temp °C", "flow, in", "level"}.first(std::ssize(file.values));
    const QString header = line(names, dialect);
    QString text = dice.oneIn(3) ? "Plant 7, export" + dialect.lineEnd + dialect.lineEnd + header : header;
    file.sourceRows.resize(order.size());
    for (std::int64_t position = 0; const std::int64_t row : order) {
        file.sourceRows[static_cast<std::size_t>(row)] = position++;
        text += lines[row];
        text += dice.oneIn(100) ? header : QString();
    }
    if (dice.oneIn(2)) {
        text.chop(dialect.lineEnd.size());
    } else {
        text += dialect.lineEnd.repeated(dice.below(3));
    }
    file.bytes = encoded(text, dice);
    file.bytes = dice.oneIn(5) ? gzipped(file.bytes) : file.bytes;
    return file;
}

} // namespace refrain::test

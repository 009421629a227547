#include "engine/study/Fields.h"

#include "engine/study/Events.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <variant>

namespace refrain {
namespace {

const Series& seriesOf(const Entry& entry) {
    return entry.occurrence > 0 && entry.finding->matchesAreElsewhere ? entry.other : entry.series;
}

std::int64_t startOf(const Entry& entry) {
    return entry.finding->rowsOf(entry.occurrence).begin;
}

Cell unlessBlank(const std::string& text) {
    return text.empty() ? Cell() : text;
}

std::vector<std::string> channelNames(const Entry& entry) {
    std::vector<std::string> names(entry.finding->channels.size());
    std::ranges::transform(entry.finding->channels, names.begin(),
                           [&](std::size_t column) { return entry.series.table().label(column); });
    return names;
}

bool hasEventMarks(const Result& result) {
    return std::ranges::any_of(result.findings, [](const Finding& finding) { return !finding.events.empty(); });
}

struct CellAsText {
    const Field& field;

    std::string operator()(std::monostate /*absent*/) const { return {}; }
    std::string operator()(bool isOn) const { return isOn ? "yes" : "no"; }
    std::string operator()(std::int64_t number) const { return std::to_string(number); }
    std::string operator()(double number) const {
        return field.type == FieldType::Time ? fmt::to_string(number)
               : field.decimals              ? fmt::format("{:.{}f}", number, *field.decimals)
                                             : fmt::format("{:.6g}", number);
    }
    std::string operator()(const std::string& text) const { return text; }
    std::string operator()(const std::vector<std::string>& texts) const { return texts.empty() ? "" : texts[0]; }
    /// JSON and CSV have them all.
    template <typename Number>
    std::string operator()(const std::vector<Number>& numbers) const {
        constexpr std::size_t maxShown = 8;
        const std::string shown =
            fmt::to_string(fmt::join(std::span(numbers).first(std::min(numbers.size(), maxShown)), " "));
        return numbers.size() > maxShown ? fmt::format("{} and {} more", shown, numbers.size() - maxShown) : shown;
    }
};

} // namespace

std::vector<Entry> Entry::within(std::span<const Finding> rows) const {
    std::vector<Entry> all;
    all.reserve(rows.size());
    for (const Finding& row : rows) {
        all.push_back({series, other, result, &row, all.size()});
    }
    return all;
}

std::vector<Entry> Entry::occurrences() const {
    std::vector<Entry> all(finding->matches.size() + 1, *this);
    for (std::size_t place = 0; place < all.size(); ++place) {
        all[place].occurrence = place;
    }
    return all;
}

Cell Field::of(const Entry& entry) const {
    if (derive != nullptr) {
        return derive(entry);
    }
    const Cells& cells = entry.finding != nullptr ? entry.finding->cells : entry.result.cells;
    const auto found = cells.find(key);
    return found != cells.end() ? found->second : Cell();
}

std::vector<Field> fieldsOf(const Result& result, std::span<const Field> fields) {
    std::vector<Field> present;
    std::ranges::copy_if(fields, std::back_inserter(present),
                         [&](const Field& field) { return field.appliesTo == nullptr || field.appliesTo(result); });
    return present;
}

std::string cellText(const Field& field, const Cell& cell) {
    return std::visit(CellAsText{field}, cell);
}

Cell timeCell(const Series& series, std::int64_t position) {
    const TimeAxis& time = series.table().time;
    if (position < 0 || position >= series.size()) {
        return {};
    }
    return time.kind == TimeKind::Elapsed ? time.elapsed[series.firstRow() + position]
                                          : unlessBlank(series.timeText(position));
}

namespace field {

Field value(std::string_view key, std::string_view caption, std::string_view help, std::optional<int> decimals,
            FieldType type) {
    return {key, type, caption, help, {}, [](const Entry& entry) -> Cell { return entry.finding->value; }, decimals};
}

bool isApproximate(const Result& result) {
    return result.approximate;
}

constinit const Field label = derived("label", FieldType::Text, "#", "Its name in the list, such as D1",
                                      [](const Entry& entry) -> Cell { return entry.finding->label; });
constinit const Field rank =
    derived("rank", FieldType::Whole, "Rank", "Its place in the list, from 1",
            [](const Entry& entry) -> Cell { return static_cast<std::int64_t>(entry.rank + 1); });
constinit const Field occurrence =
    derived("occurrence", FieldType::Whole, {}, "Which occurrence this is, from 1",
            [](const Entry& entry) -> Cell { return static_cast<std::int64_t>(entry.occurrence + 1); });
constinit const Field position =
    derived("position", FieldType::Position, "Position", "The row at which it starts, counted from 0 in time order",
            [](const Entry& entry) -> Cell { return startOf(entry); });
constinit const Field length =
    derived("length", FieldType::Whole, "Length", "How long it is", [](const Entry& entry) -> Cell {
        return entry.finding->length;
    }).in("rows");
constinit const Field time =
    derived("time", FieldType::Time, "Time", "The time of its first row", [](const Entry& entry) -> Cell {
        const std::optional<Outside>& elsewhere = entry.finding->outside;
        return elsewhere ? unlessBlank(elsewhere->time) : timeCell(seriesOf(entry), startOf(entry));
    });
constinit const Field endTime =
    derived("end_time", FieldType::Time, {}, "The time of its last row", [](const Entry& entry) -> Cell {
        return entry.finding->outside ? Cell()
                                      : timeCell(seriesOf(entry), entry.finding->rowsOf(entry.occurrence).end - 1);
    });
constinit const Field sourceRow =
    derived("source_row", FieldType::Whole, {},
            "Its first row among the file's own data rows, from 0; -1 where the file has no such row",
            [](const Entry& entry) -> Cell {
                return entry.finding->outside || entry.finding->length == 0 ? Table::insertedRow
                                                                            : seriesOf(entry).sourceRow(startOf(entry));
            });

constinit const Field match = derived(
    "match", FieldType::Position, "Match", "Where the stretch that it is compared with starts; none is -1 in CSV",
    [](const Entry& entry) -> Cell { return entry.finding->matches.empty() ? Cell() : entry.finding->matches[0]; });
constinit const Field matchOrMinusOne =
    derived("match", FieldType::Position, {}, "Where the stretch that it is compared with starts; none is -1 in CSV",
            [](const Entry& entry) -> Cell {
                return entry.finding->matches.empty() ? noNeighbour : entry.finding->matches[0];
            });
constinit const Field detail = derived("detail", FieldType::Text, "Detail", "What there is to say about it",
                                       [](const Entry& entry) -> Cell { return entry.finding->detail(); });
constinit const Field reasons =
    derived("reasons", FieldType::Texts, "Why", "Why it is listed, a sentence for each reason",
            [](const Entry& entry) -> Cell { return entry.finding->reasons; });
constinit const Field remark =
    derived("remark", FieldType::Text, "Detail", "The detail, after the name of its column",
            [](const Entry& entry) -> Cell { return remarkOn(entry.series, *entry.finding); });

constinit const Field column =
    derived("column", FieldType::Text, "Column", "The column that it lies in", [](const Entry& entry) -> Cell {
        const Series& series = seriesOf(entry);
        return entry.finding->outside ? Cell() : series.table().label(entry.finding->column.value_or(series.column()));
    });
constinit const Field ownColumn =
    derived("column", FieldType::Text, "Column", "The column that it lies in", [](const Entry& entry) -> Cell {
        return entry.finding->column ? entry.series.table().label(*entry.finding->column) : Cell();
    }).optional();
constinit const Field channels =
    derived("channels", FieldType::Texts, {}, "The columns that take part, the most telling first",
            [](const Entry& entry) -> Cell { return unlessEmpty(channelNames(entry)); })
        .optional();
constinit const Field channelsText =
    derived("channels", FieldType::Text, "Columns", "The columns that take part",
            [](const Entry& entry) -> Cell { return fmt::to_string(fmt::join(channelNames(entry), ", ")); });
constinit const Field onsets =
    derived("onsets", FieldType::Wholes, {}, "The position at which it starts in each of its columns",
            [](const Entry& entry) -> Cell { return unlessEmpty(entry.finding->onsets); })
        .optional();
constinit const Field firstSeenIn =
    derived("first_seen_in", FieldType::Text, {}, "Its columns, in the order in which they show it",
            [](const Entry& entry) -> Cell { return onsetsText(entry.series, *entry.finding); })
        .when([](const Result& result) { return !result.channels.empty(); });
constinit const Field file =
    derived("file", FieldType::Text, "File", "The file that it lies in, when several are searched",
            [](const Entry& entry) -> Cell {
                return entry.finding->outside ? entry.finding->outside->file : entry.series.table().sourceName;
            })
        .when([](const Result& result) { return !result.recipe.others().empty(); });
constinit const Field outside =
    derived("outside", FieldType::Text, {}, "The name of its file, when it is not on this series",
            [](const Entry& entry) -> Cell { return entry.finding->outside ? entry.finding->outside->file : Cell(); })
        .optional();

constinit const Field eventLabel =
    derived("event_label", FieldType::Text, "Label", "The label of the event on it, when the series has events",
            [](const Entry& entry) -> Cell {
                const std::optional<EventMark> mark = entry.finding->eventAt(entry.occurrence);
                return mark ? mark->label : Cell();
            })
        .optional()
        .when(hasEventMarks);
constinit const Field verdict =
    derived("verdict", FieldType::Text, "Verdict", "That event's verdict: open, accepted or rejected",
            [](const Entry& entry) -> Cell {
                const std::optional<EventMark> mark = entry.finding->eventAt(entry.occurrence);
                return mark ? std::string(nameOf(mark->verdict)) : Cell();
            })
        .optional()
        .when(hasEventMarks);

constinit const Field question = derived("question", FieldType::Text, {}, "The name of the analysis",
                                         [](const Entry& entry) -> Cell { return entry.result.recipe.analysis; });
constinit const Field window =
    derived("window", FieldType::Whole, {}, "The window that was used", [](const Entry& entry) -> Cell {
        return entry.result.window > 0 ? entry.result.window : Cell();
    }).in("rows");
constinit const Field summary = derived("summary", FieldType::Text, {}, "A sentence about the whole list",
                                        [](const Entry& entry) -> Cell { return entry.result.summary; });
constinit const Field profileKind =
    derived("profile_kind", FieldType::Text, {}, "The kind of profile behind the distances",
            [](const Entry& entry) -> Cell { return std::string(nameOf(entry.result.spec.kind)); });
constinit const Field metric =
    derived("metric", FieldType::Text, {}, "normalised or plain",
            [](const Entry& entry) -> Cell { return std::string(nameOf(entry.result.spec.metric)); });
constinit const Field neighbours =
    derived("neighbours", FieldType::Whole, {}, "How many a k-nearest profile kept", [](const Entry& entry) -> Cell {
        return std::int64_t{entry.result.spec.neighbours};
    }).when([](const Result& result) { return result.spec.kind == ProfileKind::KNearest; });
constinit const Field threshold =
    derived("threshold", FieldType::Real, {}, "The profile's threshold, if it has one", [](const Entry& entry) -> Cell {
        return entry.result.spec.threshold.value_or(0);
    }).when([](const Result& result) { return result.spec.threshold || result.spec.kind == ProfileKind::Sum; });
constinit const Field approximate =
    derived("approximate", FieldType::Switch, {}, "Whether the distances come from a draft or from single precision",
            [](const Entry& entry) -> Cell { return entry.result.approximate; });

} // namespace field

} // namespace refrain

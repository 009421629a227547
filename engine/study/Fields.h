// The typed columns of a result's tables, and those that all analyses can use.
//
//     constexpr Field slope{.key = "slope", .caption = "Slope", .help = "Of a straight line through it"};
//     result.add("J", {.position = row, .length = 2, .cells = {{"slope", 0.5}}});
#pragma once

#include "engine/study/Result.h"

#include <optional>
#include <string_view>
#include <vector>

namespace refrain {

enum class FieldType {
    Switch,   ///< bool
    Whole,    ///< std::int64_t
    Position, ///< std::int64_t, a row of the series
    Real,     ///< double
    Share,    ///< double, from 0 to 1
    Interval, ///< double, in seconds, or in rows when the series has no times
    Text,     ///< std::string
    Time,     ///< std::string for a date, double for an elapsed time
    Wholes,   ///< std::vector<std::int64_t>
    Reals,    ///< std::vector<double>
    Texts,    ///< std::vector<std::string>
    Parts,    ///< No cell, but Finding::parts
};

/// One finding, with all that its fields may look at.
struct Entry {
    const Series& series;
    const Series& other; ///< Where matches that are elsewhere lie.
    const Result& result;
    const Finding* finding = nullptr; ///< Null for a field of the whole result.
    std::size_t rank = 0;             ///< From 0.
    std::size_t occurrence = 0;       ///< Among Finding::starts().

    /// One for each of `rows`, which belong to the same result.
    [[nodiscard]] std::vector<Entry> within(std::span<const Finding> rows) const;

    /// This one for each of Finding::starts().
    [[nodiscard]] std::vector<Entry> occurrences() const;

    /// One for each of Finding::parts.
    [[nodiscard]] std::vector<Entry> parts() const { return within(finding->parts); }
};

struct Field {
    using Test = bool (*)(const Result&);

    std::string_view key; ///< In CSV, JSON and Python.
    FieldType type = FieldType::Real;
    std::string_view caption = {}; ///< Above a column that people read.
    std::string_view help = {};    ///< For the reference.
    std::string_view unit = {};
    Cell (*derive)(const Entry&) = nullptr;     ///< Null for the cell that is stored under `key`.
    std::optional<int> decimals = std::nullopt; ///< Where people read it. Absent for as many as it needs.
    bool isOptional = false;                    ///< JSON leaves it out where it has no value.
    bool isPerOccurrence = false;               ///< JSON has a list, with an element for each occurrence.
    Test appliesTo = nullptr;                   ///< Null when every result has it.

    [[nodiscard]] Cell of(const Entry& entry) const;

    // The same field, with one thing changed.
    template <typename Value>
    [[nodiscard]] constexpr Field with(Value Field::* member, Value value) const {
        Field changed = *this;
        changed.*member = value;
        return changed;
    }
    [[nodiscard]] constexpr Field named(std::string_view newKey) const { return with(&Field::key, newKey); }
    [[nodiscard]] constexpr Field captioned(std::string_view words) const { return with(&Field::caption, words); }
    [[nodiscard]] constexpr Field meaning(std::string_view words) const { return with(&Field::help, words); }
    [[nodiscard]] constexpr Field in(std::string_view newUnit) const { return with(&Field::unit, newUnit); }
    [[nodiscard]] constexpr Field rounded(std::optional<int> places) const { return with(&Field::decimals, places); }
    [[nodiscard]] constexpr Field when(Test test) const { return with(&Field::appliesTo, test); }
    [[nodiscard]] constexpr Field optional() const { return with(&Field::isOptional, true); }
    [[nodiscard]] constexpr Field perOccurrence(std::string_view plural) const {
        return named(plural).with(&Field::isPerOccurrence, true);
    }
};

/// A field that is worked out, and not stored.
constexpr Field derived(std::string_view key, FieldType type, std::string_view caption, std::string_view help,
                        Cell (*derive)(const Entry&)) {
    return {.key = key, .type = type, .caption = caption, .help = help, .derive = derive};
}

/// Those of `fields` that the result has.
std::vector<Field> fieldsOf(const Result& result, std::span<const Field> fields);

/// No cell for an empty list.
template <typename Element>
Cell unlessEmpty(std::vector<Element> list) {
    return list.empty() ? Cell() : Cell(std::move(list));
}

/// As people read it. Of a list of texts, the first.
std::string cellText(const Field& field, const Cell& cell);

/// As a field of the type Time has it.
Cell timeCell(const Series& series, std::int64_t position);

namespace field {

/// Finding::value, under the analysis's own name for it.
Field value(std::string_view key, std::string_view caption, std::string_view help,
            std::optional<int> decimals = std::nullopt, FieldType type = FieldType::Real);

// Of a finding. Fields.cpp says what each holds.
extern const Field label, rank, occurrence, position, length, time, endTime, sourceRow;
extern const Field match, matchOrMinusOne, detail, reasons, remark;
extern const Field column, ownColumn, channels, channelsText, onsets, firstSeenIn, file, outside;
extern const Field eventLabel, verdict;

// Of the whole result.
extern const Field question, window, summary, profileKind, metric, neighbours, threshold, approximate;

bool isApproximate(const Result& result);

} // namespace field

} // namespace refrain

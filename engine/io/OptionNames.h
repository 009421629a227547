// The words for the values of ImportOptions, as front ends take them and messages give them.
#pragma once

#include "engine/io/ImportOptions.h"

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

namespace refrain {

template <typename Value, std::size_t Count>
using OptionNames = std::array<std::pair<std::string_view, Value>, Count>;

inline constexpr OptionNames<Encoding, 4> encodingNames{{
    {"utf-8", Encoding::Utf8},
    {"utf-16le", Encoding::Utf16Le},
    {"utf-16be", Encoding::Utf16Be},
    {"windows-1252", Encoding::Windows1252},
}};

inline constexpr OptionNames<char, 6> separatorNames{{
    {"comma", ','},
    {"semicolon", ';'},
    {"tab", '\t'},
    {"pipe", '|'},
    {"blanks", blankMark},
    {"none", noMark},
}};

inline constexpr OptionNames<char, 2> decimalMarkNames{{{"point", '.'}, {"comma", ','}}};

inline constexpr OptionNames<char, 5> thousandsMarkNames{{
    {"comma", ','},
    {"point", '.'},
    {"apostrophe", '\''},
    {"space", blankMark},
    {"none", noMark},
}};

inline constexpr OptionNames<bool, 2> headerNames{{{"yes", true}, {"no", false}}};

inline constexpr OptionNames<TimeFormat, 11> timeFormatNames{{
    {"calendar", TimeFormat::Calendar},
    {"date-parts", TimeFormat::DateParts},
    {"clock", TimeFormat::Clock},
    {"elapsed", TimeFormat::Elapsed},
    {"epoch-s", TimeFormat::EpochSeconds},
    {"epoch-ms", TimeFormat::EpochMilliseconds},
    {"epoch-us", TimeFormat::EpochMicroseconds},
    {"epoch-ns", TimeFormat::EpochNanoseconds},
    {"spreadsheet", TimeFormat::SpreadsheetDays},
    {"years", TimeFormat::Years},
    {"dotnet-ticks", TimeFormat::DotNetTicks},
}};

inline constexpr OptionNames<DayOrder, 3> dayOrderNames{{
    {"day-first", DayOrder::DayFirst},
    {"month-first", DayOrder::MonthFirst},
    {"year-first", DayOrder::YearFirst},
}};

inline constexpr OptionNames<GapHandling, 3> gapHandlingNames{{
    {"keep", GapHandling::Keep},
    {"break", GapHandling::Break},
    {"fill", GapHandling::Fill},
}};

/// Empty for a value without a name, such as an unusual separator.
template <typename Value, std::size_t Count>
constexpr std::string_view nameOf(const OptionNames<Value, Count>& names, Value value) {
    for (const auto& [name, named] : names) {
        if (named == value) {
            return name;
        }
    }
    return {};
}

template <typename Value, std::size_t Count>
constexpr std::optional<Value> valueOf(const OptionNames<Value, Count>& names, std::string_view word) {
    for (const auto& [name, value] : names) {
        if (name == word) {
            return value;
        }
    }
    return std::nullopt;
}

} // namespace refrain

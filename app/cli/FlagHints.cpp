#include "app/cli/FlagHints.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

namespace refrain::cli {
namespace {

struct FlagHint {
    std::string_view words; ///< In lower case.
    std::string_view flag;
};

constexpr auto flagHints = std::to_array<FlagHint>({
    {"set the encoding", "--encoding"},
    {"set the sheet", "--sheet"},
    {"set the layout", "--layout"},
    {"choose the rows where", "--where"},
    {"the default column is", "--column"},
    {"use fewer threads", "--threads"},
    {"set the separator", "--separator"},
    {"the decimal mark", "--decimal"},
    {"the thousands mark", "--thousands"},
    {"lines to skip", "--skip-rows"},
    {"lines of units", "--unit-rows"},
    {"set the header", "--header"},
    {"declare it missing", "--missing"},
    {"is declared missing", "--missing"},
    {"spellings of a missing value", "--missing"},
    {"declared as fill values", "--fill-value"},
    {"skip such", "--lenient"},
    {"read all such cells as missing", "--lenient"},
    {"column unread", "--text-column"},
    {"columns unread", "--text-column"},
    {"choose a time column", "--time-column"},
    {"choose one time column", "--time-column"},
    {"choose fewer time columns", "--time-column"},
    {"ignore the time", "--no-time"},
    {"set the time format", "--time-format"},
    {"and the time format", "--time-format"},
    {"the day order", "--day-order"},
    {"start of the century", "--century-start"},
    {"keep the file's order", "--keep-order"},
    {"broken or filled", "--gaps"},
    {"resampling step", "--resample"},
    {"longest fill", "--fill-up-to"},
    {"the sample rate", "--sample-rate"},
    {"the start time", "--start-time"},
    {"say where it is", "--source"},
    {"set the horizons", "--horizons"},
    {"set the seed", "--seed"},
});

/// The value in ` to "value"`, if `rest` starts so.
std::string_view suggestedValue(std::string_view rest) {
    constexpr std::string_view lead = " to \"";
    if (!rest.starts_with(lead)) {
        return {};
    }
    rest.remove_prefix(lead.size());
    return rest.substr(0, rest.find('"'));
}

} // namespace

std::string withFlagHints(std::string message) {
    std::string lower = message;
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    std::vector<std::string> flags;
    for (const FlagHint& hint : flagHints) {
        if (const std::size_t at = lower.rfind(hint.words); at != std::string::npos) {
            const std::string_view value = suggestedValue(std::string_view(message).substr(at + hint.words.size()));
            flags.push_back(fmt::format("{}{}{}", hint.flag, value.empty() ? "" : " ", value));
        }
    }
    return flags.empty() ? std::move(message) : fmt::format("{} ({})", message, fmt::join(flags, ", "));
}

} // namespace refrain::cli

// Numbers and lists, as users type them and as messages give them.
#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace refrain {

/// Absent unless all of the text is one number that the type can hold.
template <typename Number>
std::optional<Number> numberFrom(std::string_view text) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// "1 row", "2 rows". `plural` is for a noun that takes more than an s.
std::string counted(std::integral auto count, const std::string& noun, const std::string& plural = {}) {
    return std::to_string(count) + ' ' + (count == 1 ? noun : (plural.empty() ? noun + 's' : plural));
}

/// To two digits of `scale`, and at least three of its own, with no exponent that people would not write.
std::string roundedText(double value, double scale);

/// "a, b, c and 4 more", with at most `most` named.
inline std::string someOf(std::span<const std::string> items, std::size_t most) {
    std::string text;
    for (std::size_t at = 0; at < items.size() && at < most; ++at) {
        text += (at > 0 ? ", " : "") + items[at];
    }
    return items.size() > most ? text + " and " + std::to_string(items.size() - most) + " more" : text;
}

} // namespace refrain

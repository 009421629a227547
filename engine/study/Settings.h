// The values of parameters, by name.
//
//     const Settings settings{{{"window", std::int64_t{48}}, {"by", std::string("plain")}}};
#pragma once

#include "engine/profile/search/MotifsAndDiscords.h"
#include "engine/study/Source.h"

#include <array>
#include <map>
#include <variant>

namespace refrain {

/// A project stores the alternative's number, so new ones go at the end.
using SettingValue = std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>, RowRange,
                                  std::vector<RowRange>, SeriesDef, std::vector<std::size_t>, std::vector<SeriesDef>>;

struct Settings {
    std::map<std::string, SettingValue, std::less<>> values = {};
    /// When there are any, asking for a name that is neither among them nor shared is a fault of the program.
    std::vector<std::string_view> declared = {};

    [[nodiscard]] bool has(std::string_view name) const { return lookUp(name) != nullptr; }

    /// Absent when it is not set, or is of another type.
    template <typename Value>
    [[nodiscard]] std::optional<Value> find(std::string_view name) const {
        const Value* value = std::get_if<Value>(lookUp(name));
        return value != nullptr ? std::optional(*value) : std::nullopt;
    }

    /// 0, false or empty when it is not set.
    template <typename Value>
    [[nodiscard]] Value get(std::string_view name) const {
        return find<Value>(name).value_or(Value());
    }

    /// No value, false and an empty list all unset it, so that settings that mean the same are equal.
    void set(std::string_view name, std::optional<SettingValue> value);

    bool operator==(const Settings& other) const { return values == other.values; }

    /// Null when it is not set.
    [[nodiscard]] const SettingValue* lookUp(std::string_view name) const;
};

/// The settings that belong to a series, and that its analyses share.
namespace setting {
inline constexpr std::string_view window = "window";
inline constexpr std::string_view top = "top";
inline constexpr std::string_view topIsGiven = "top-is-given"; ///< Only then is a confident anomaly ever cut.
inline constexpr std::string_view includeConstant = "include-constant";
inline constexpr std::string_view maskFlat = "mask-flat";
inline constexpr std::string_view maskBelow = "mask-below";
inline constexpr std::string_view against = "against";
inline constexpr std::string_view columns = "columns";
inline constexpr std::string_view allColumns = "all-columns";
inline constexpr std::string_view normalFile = "normal-file";
inline constexpr std::string_view sets = "sets";
inline constexpr std::string_view anyLength = "any-length";
inline constexpr std::string_view mask = "mask"; ///< A study keeps these three as annotations.
inline constexpr std::string_view dismiss = "dismiss";
inline constexpr std::string_view normalRanges = "normal-ranges";
inline constexpr std::string_view normal = "normal";     ///< The last of those, for an analysis that takes one.
inline constexpr std::string_view rejected = "rejected"; ///< The anomalies among its events that are rejected.
inline constexpr std::string_view metric = "metric";     ///< That of its profile, when that is plain.

inline constexpr std::array shared{window,  top,     topIsGiven,   includeConstant, maskFlat, maskBelow,
                                   against, columns, allColumns,   normalFile,      sets,     anyLength,
                                   mask,    dismiss, normalRanges, normal,          rejected, metric};
} // namespace setting

/// Visits every series that they name, alone or in a list.
void forEachSeriesDef(Settings& settings, const std::function<void(SeriesDef&)>& visit);

FindingOptions pickingIn(const Settings& settings);
void setPicking(Settings& settings, const FindingOptions& picking);

} // namespace refrain

#include "engine/study/Analysis.h"

#include "engine/core/Errors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace refrain {
namespace {

bool isOfType(const SettingValue& value, ParameterType type) {
    switch (type) {
    case ParameterType::Switch:
        return std::holds_alternative<bool>(value);
    case ParameterType::Count:
    case ParameterType::Window:
        return std::holds_alternative<std::int64_t>(value);
    case ParameterType::Real:
    case ParameterType::Correlation:
        return std::holds_alternative<double>(value);
    case ParameterType::Text:
    case ParameterType::Choice:
        return std::holds_alternative<std::string>(value);
    case ParameterType::Choices:
        return std::holds_alternative<std::vector<std::string>>(value);
    case ParameterType::Columns:
        return std::holds_alternative<std::vector<std::size_t>>(value);
    case ParameterType::Windows:
    case ParameterType::Rows:
        return std::holds_alternative<RowRange>(value);
    case ParameterType::RowsList:
        return std::holds_alternative<std::vector<RowRange>>(value);
    case ParameterType::SeriesList:
        return std::holds_alternative<std::vector<SeriesDef>>(value);
    case ParameterType::Series:
        break;
    }
    return std::holds_alternative<SeriesDef>(value);
}

void checkChoice(const Parameter& parameter, const std::string& choice) {
    if (std::ranges::count(parameter.choices, choice, &ParameterChoice::name) == 0) {
        std::vector<std::string_view> names(parameter.choices.size());
        std::ranges::transform(parameter.choices, names.begin(), &ParameterChoice::name);
        throw InputError(fmt::format("The setting \"{}\" cannot be \"{}\". Choose from: {}.", parameter.name, choice,
                                     fmt::join(names, ", ")));
    }
}

void checkSetting(const Parameter& parameter, const SettingValue& value) {
    if (!isOfType(value, parameter.type)) {
        throw InputError(fmt::format("The setting \"{}\" has a value of the wrong type.", parameter.name));
    }
    if (parameter.type == ParameterType::Count) {
        if (const std::int64_t count = std::get<std::int64_t>(value); count < parameter.min || count > parameter.max) {
            throw InputError(fmt::format("The setting \"{}\" must be between {} and {}, not {}.", parameter.name,
                                         parameter.min, parameter.max, count));
        }
    } else if (parameter.type == ParameterType::Choice) {
        checkChoice(parameter, std::get<std::string>(value));
    } else if (parameter.type == ParameterType::Choices) {
        for (const std::string& choice : std::get<std::vector<std::string>>(value)) {
            checkChoice(parameter, choice);
        }
    }
}

} // namespace

Memo Inputs::memo(std::string_view analysis, std::initializer_list<std::string_view> varying) const {
    Settings fixed{settings.values};
    for (const std::string_view name : varying) {
        fixed.set(name, std::nullopt);
    }
    return memos ? memos->of(analysis, series, other, fixed) : Memo();
}

const Parameter* Analysis::parameter(std::string_view name) const {
    const auto found = std::ranges::find(parameters, name, &Parameter::name);
    return found != parameters.end() ? &*found : nullptr;
}

const Parameter* Analysis::parameter(ParameterType type, ParameterScope scope) const {
    const auto found = std::ranges::find_if(
        parameters, [&](const Parameter& each) { return each.type == type && each.scope == scope; });
    return found != parameters.end() ? &*found : nullptr;
}

Settings completeSettings(std::span<const Parameter> parameters, const Settings& given) {
    Settings complete;
    for (const Parameter& parameter : parameters) {
        const auto found = given.values.find(parameter.name);
        if (found != given.values.end()) {
            checkSetting(parameter, found->second);
        }
        complete.set(parameter.name, found != given.values.end() ? found->second : parameter.defaultValue);
    }
    return complete;
}

Settings withMarks(std::span<const Parameter> parameters, Settings given) {
    for (const Parameter& parameter : parameters) {
        if (!parameter.marks.empty() && given.has(parameter.marks)) {
            given.set(parameter.name, true);
        }
    }
    return given;
}

bool lacksWindow(const Parameter& parameter, const Settings& given) {
    return parameter.type == ParameterType::Window && !parameter.mayStayUnset && !given.has(parameter.name) &&
           (parameter.needs.empty() || given.has(parameter.needs));
}

} // namespace refrain

#include "app/cli/ParameterFlags.h"

#include "app/cli/Flags.h"
#include "engine/analyses/Analyses.h"
#include "engine/series/WindowLength.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

namespace refrain::cli {
namespace {

std::string helpOf(const Parameter& parameter) {
    const Settings usual = completeSettings({&parameter, 1}, {});
    if (const std::optional<std::int64_t> count = usual.find<std::int64_t>(parameter.name)) {
        return fmt::format("{} (default: {})", parameter.help, *count);
    }
    if (const std::optional<double> real = usual.find<double>(parameter.name)) {
        return fmt::format("{} (default: {})", parameter.help, *real);
    }
    const std::optional<std::string> text = usual.find<std::string>(parameter.name);
    return text ? fmt::format("{} (default: {})", parameter.help, *text) : std::string(parameter.help);
}

CLI::Option* addParameterFlag(CLI::App& command, const Parameter& parameter, ParameterFlags& flags) {
    const std::string flag = fmt::format("--{}", parameter.typedName());
    const std::string help = helpOf(parameter);
    const std::string name(parameter.name);
    std::vector<std::string> choices(parameter.choices.size());
    std::ranges::transform(parameter.choices, choices.begin(), &ParameterChoice::name);
    const auto storing = [&](const std::string& type, const auto& parse) {
        return addOption(command, flag, help,
                         [=, &flags](const std::string& text) { flags.given.set(name, parse(text)); })
            ->type_name(type);
    };
    const auto deferring = [&](const std::string& type) {
        return addOption(command, flag, help,
                         [name, &flags](const std::string& text) { flags.texts[name].push_back(text); })
            ->type_name(type);
    };
    switch (parameter.type) {
    case ParameterType::Switch:
        return command.add_flag_callback(flag, [name, &flags] { flags.given.set(name, true); }, help);
    case ParameterType::Count:
        return storing("N", [flag, least = parameter.min, most = parameter.max](const std::string& text) {
            return parseWholeNumber(flag, text, least, most);
        });
    case ParameterType::Real:
    case ParameterType::Correlation:
        return storing("X", [flag](const std::string& text) { return parseReal(flag, text); });
    case ParameterType::Text:
        return storing("TEXT", [](const std::string& text) { return text; });
    case ParameterType::Choice:
        return storing(fmt::to_string(fmt::join(choices, "|")),
                       [flag, choices](const std::string& text) { return parseChoice(flag, text, choices); });
    case ParameterType::Choices:
        return storing("NAME,...",
                       [flag, choices, name, &flags](const std::string& text) {
                           auto chosen = flags.given.get<std::vector<std::string>>(name);
                           chosen.push_back(parseChoice(flag, text, choices));
                           return chosen;
                       })
            ->description(fmt::format("{}: {}", help, fmt::join(choices, ", ")))
            ->delimiter(',')
            ->take_all();
    case ParameterType::Columns:
        return deferring("NAME,...")->delimiter(',')->take_all();
    case ParameterType::Window:
        return deferring("M|auto");
    case ParameterType::Windows:
        return deferring("M:M");
    case ParameterType::Rows:
        return deferring("A:B");
    case ParameterType::RowsList:
        return deferring("A:B,...")->delimiter(',')->take_all();
    case ParameterType::SeriesList:
        return command.add_option(parameter.isOperand ? "FILES" : flag, flags.texts[name], help)
            ->type_name(parameter.isOperand ? "" : "FILE");
    case ParameterType::Series:
        break;
    }
    return addSecondSeriesFlags(command, flag, flags.other, help);
}

RowRange parseWindowRange(const Series& series, std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
        throw InputError(fmt::format("\"{}\" is not a range of windows. Write it as 10:500 or 1h:7d.", text));
    }
    return {parseWindow(text.substr(0, colon), series), parseWindow(text.substr(colon + 1), series) + 1};
}

template <typename Parse>
auto parsedEach(const std::vector<std::string>& texts, const Parse& parse) {
    std::vector<decltype(parse(texts[0]))> values(texts.size());
    std::ranges::transform(texts, values.begin(), parse);
    return values;
}

std::optional<SettingValue> resolveText(ParameterType type, const std::vector<std::string>& texts,
                                        const Series& series) {
    if (type == ParameterType::Columns) {
        return parsedEach(texts, [&](const std::string& text) { return series.table().findColumn(text); });
    }
    if (type == ParameterType::RowsList) {
        return parsedEach(texts, [&](const std::string& text) { return parseRange(series, text); });
    }
    const std::string& text = texts.back();
    if (text.empty() || (type == ParameterType::Window && text == "auto")) {
        return std::nullopt;
    }
    if (type == ParameterType::Window) {
        return parseWindow(text, series);
    }
    return type == ParameterType::Windows ? parseWindowRange(series, text) : parseRange(series, text);
}

} // namespace

void addParameterFlags(CLI::App& command, ParameterFlags& flags) {
    std::map<std::string_view, CLI::Option*> options;
    for (const Parameter& parameter : flags.parameters) {
        if (!parameter.marks.empty()) {
            continue;
        }
        CLI::Option* option = options[parameter.name] = addParameterFlag(command, parameter, flags);
        if (std::ranges::count(flags.parameters, parameter.name, &Parameter::marks) > 0) {
            std::string help = option->get_description();
            option->description(help.insert(help.size() - 1, ", and every confident anomaly"));
        }
        for (const std::string_view other : parameter.excludes) {
            option->excludes(options.at(other));
        }
        if (!parameter.needs.empty()) {
            option->needs(options.at(parameter.needs));
        }
    }
}

Settings resolveSettings(const ParameterFlags& flags, Study& study, const ImportFlags& input, int threads,
                         const std::stop_token& stop) {
    const Series series = study.seriesOf(study.currentSeries().def);
    Settings settings = withMarks(flags.parameters, flags.given);
    for (const Parameter& parameter : flags.parameters) {
        if (const auto texts = flags.texts.find(parameter.name); parameter.type == ParameterType::SeriesList) {
            settings.set(parameter.name, parsedEach(texts->second, [&](const std::string& file) {
                             return addSecondSeries(study, input, {file, {}, {}}, threads, stop);
                         }));
        } else if (texts != flags.texts.end()) {
            settings.set(parameter.name, resolveText(parameter.type, texts->second, series));
        } else if (parameter.type == ParameterType::Series && !flags.other.file.empty()) {
            settings.set(parameter.name, addSecondSeries(study, input, flags.other, threads, stop));
        }
    }
    for (const Parameter& parameter : flags.parameters) {
        if (lacksWindow(parameter, settings)) {
            setSuggestedWindow(settings, chooseWindow(series, {}));
        }
    }
    auto rejected = settings.get<std::vector<RowRange>>(setting::rejected);
    std::ranges::copy(study.settingsOf(study.currentSeries().def).get<std::vector<RowRange>>(setting::rejected),
                      std::back_inserter(rejected));
    settings.set(setting::rejected, rejected);
    return completeSettings(flags.parameters, settings);
}

} // namespace refrain::cli

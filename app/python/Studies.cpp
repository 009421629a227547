// The engine's table of analyses, run on a study that can then be saved.
#include "app/python/Watching.h"
#include "engine/analyses/Analyses.h"
#include "engine/core/Errors.h"
#include "engine/project/ProjectFile.h"
#include "engine/study/Events.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain::python {
namespace {

using Rows = std::pair<std::int64_t, std::int64_t>;

nb::dict described(const Parameter& parameter) {
    constexpr std::array types{"switch",  "count",  "real",    "real", "text",      "choice", "choices",
                               "columns", "window", "windows", "rows", "rows-list", "series", "series-list"};
    std::vector<std::string_view> choices(parameter.choices.size());
    std::ranges::transform(parameter.choices, choices.begin(), &ParameterChoice::name);
    nb::dict about;
    about["name"] = parameter.typedName();
    about["type"] = types.at(static_cast<std::size_t>(parameter.type));
    about["help"] = parameter.help;
    about["choices"] = choices;
    about["is_operand"] = parameter.isOperand;
    const Settings usual = completeSettings({&parameter, 1}, {});
    about["default"] = nb::cast(usual.find<std::int64_t>(parameter.name));
    if (usual.find<double>(parameter.name) || usual.find<std::string>(parameter.name)) {
        about["default"] = usual.find<double>(parameter.name) ? nb::cast(usual.get<double>(parameter.name))
                                                              : nb::cast(usual.get<std::string>(parameter.name));
    }
    return about;
}

nb::dict describedAnalyses() {
    nb::dict all;
    for (const Analysis& analysis : allAnalyses()) {
        nb::list parameters;
        for (const Parameter& parameter : analysis.parameters) {
            if (!parameter.marks.empty()) {
                continue;
            }
            nb::dict about = described(parameter);
            // Its default must be told from the same number, given.
            if (std::ranges::count(analysis.parameters, parameter.name, &Parameter::marks) > 0) {
                about["help"] = fmt::format("{} (default: {}, and every confident anomaly)", parameter.help,
                                            nb::cast<std::int64_t>(about["default"]));
                about["default"] = nb::none();
            }
            parameters.append(about);
        }
        nb::dict about;
        about["purpose"] = analysis.purpose;
        about["reads_notes"] = analysis.readsNotes();
        about["parts"] = analysis.parts;
        about["parameters"] = parameters;
        all[nb::cast(analysis.id)] = about;
    }
    return all;
}

RowRange rowsIn(const Series& series, Rows rows) {
    return {rows.first, rows.first + series.slice(rows.first, rows.second).size()};
}

SeriesDef addedTo(Study& study, const Series& series) {
    return defOf(study.addSource(sourceOf(series)), series);
}

template <typename From, typename Convert>
auto convertedEach(nb::handle list, const Convert& convert) {
    const auto items = nb::cast<std::vector<From>>(list);
    std::vector<decltype(convert(items[0]))> converted(items.size());
    std::ranges::transform(items, converted.begin(), convert);
    return converted;
}

SettingValue settingFrom(ParameterType type, nb::handle value, Study& study) {
    const Series series = study.seriesOf(study.currentSeries().def);
    switch (type) {
    case ParameterType::Switch:
        return nb::cast<bool>(value);
    case ParameterType::Count:
    case ParameterType::Window:
        return nb::cast<std::int64_t>(value);
    case ParameterType::Real:
    case ParameterType::Correlation:
        return nb::cast<double>(value);
    case ParameterType::Text:
    case ParameterType::Choice:
        return nb::cast<std::string>(value);
    case ParameterType::Choices:
        return nb::cast<std::vector<std::string>>(value);
    case ParameterType::Columns:
        return nb::cast<std::vector<std::size_t>>(value);
    case ParameterType::Windows:
        return RowRange{nb::cast<Rows>(value).first, nb::cast<Rows>(value).second + 1};
    case ParameterType::Rows:
        return rowsIn(series, nb::cast<Rows>(value));
    case ParameterType::RowsList:
        return convertedEach<Rows>(value, [&](Rows rows) { return rowsIn(series, rows); });
    case ParameterType::SeriesList:
        return convertedEach<Series>(value, [&](const Series& other) { return addedTo(study, other); });
    case ParameterType::Series:
        break;
    }
    return addedTo(study, nb::cast<Series>(value));
}

Settings settingsFrom(std::span<const Parameter> parameters, const nb::dict& given, Study& study) {
    Settings settings;
    const auto spelt = [&](std::string_view name) {
        std::string word(std::ranges::find(parameters, name, &Parameter::name)->typedName());
        std::ranges::replace(word, '-', '_');
        return word;
    };
    for (const Parameter& parameter : parameters) {
        const nb::object key = nb::cast(parameter.typedName());
        if (!given.contains(key)) {
            continue;
        }
        settings.set(parameter.name, settingFrom(parameter.type, given[key], study));
        for (const std::string_view other : parameter.excludes) {
            if (settings.has(parameter.name) && settings.has(other)) {
                throw InputError(fmt::format("{} cannot be given with {}.", spelt(parameter.name), spelt(other)));
            }
        }
        if (settings.has(parameter.name) && !parameter.needs.empty() && !settings.has(parameter.needs)) {
            throw InputError(fmt::format("{} needs {}.", spelt(parameter.name), spelt(parameter.needs)));
        }
    }
    return completeSettings(parameters, withMarks(parameters, settings));
}

/// The result, or each of its parts, as resultAsDict() gives it.
nb::list runIn(Study& study, std::string_view id, const nb::dict& given, const Watching& where,
               const nb::callable& onProgress) {
    const Analysis& analysis = analysisNamed(id);
    const Settings settings = settingsFrom(analysis.parameters, given, study);
    std::shared_ptr<const Result> whole;
    const std::vector<std::string> notices =
        where.run(onProgress, [&](const Task& task) { whole = runAndKeep(study, analysis, settings, task); });
    nb::list answers;
    for (const std::shared_ptr<const Result>& result : whole->parts.empty() ? std::vector{whole} : whole->parts) {
        const Series series = study.seriesOf(result->recipe.series);
        const Series other = study.seriesOf(result->recipe.other().value_or(result->recipe.series));
        answers.append(resultAsDict({series, other, *result}, notices));
    }
    return answers;
}

void keepStretch(Study& study, Rows rows, const std::string& label, std::string_view analysis) {
    const SeriesDef def = study.currentSeries().def;
    const RowRange positions = rowsIn(study.seriesOf(def), rows);
    if (analysisNamed(analysis).subject == Subject::Notes) {
        writeNote(study, def, positions, label, "");
    } else {
        const ListedEvent event{positions, label};
        addEvents(study, def, {&event, 1});
    }
}

void keepProfile(Study& study, const ProfileResult& profile, const std::optional<Series>& against) {
    const std::optional<SeriesDef> other = against ? std::optional(addedTo(study, *against)) : std::nullopt;
    study.adopt({study.currentSeries().def, other, std::make_shared<const ProfileResult>(profile)});
}

void saveTo(Study study, const std::filesystem::path& path) {
    const nb::gil_scoped_release released;
    std::ranges::for_each(study.sources, embedTable);
    saveStudy(path, std::move(study));
}

} // namespace

void bindStudies(nb::module_& module) {
    module.def("analyses", &describedAnalyses);
    nb::class_<Study>(module, "Study")
        .def(nb::new_([](const Series& series) {
            Study study;
            study.select(addedTo(study, series));
            return study;
        }))
        .def("run", &runIn)
        .def("keep_stretch", &keepStretch)
        .def("keep_profile", &keepProfile, nb::arg("profile"), nb::arg("against").none())
        .def("save", &saveTo);
}

} // namespace refrain::python

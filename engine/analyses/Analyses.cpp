#include "engine/analyses/Analyses.h"

#include "engine/core/Errors.h"
#include "engine/series/SuggestWindow.h"
#include "engine/study/Events.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain {
namespace analyses {

#define ROW(name) Analysis name();
#include "engine/analyses/Table.inc"
#undef ROW

} // namespace analyses

namespace {

void completeWindow(const Analysis& analysis, Settings& settings, const Series& series) {
    if (std::ranges::any_of(analysis.parameters, [&](const Parameter& each) { return lacksWindow(each, settings); })) {
        setSuggestedWindow(settings, suggestWindow(series.values()).window);
    }
}

void openAndKeep(Study& study, const std::shared_ptr<const Result>& result) {
    const Analysis& analysis = analysisNamed(result->recipe.analysis);
    if (!analysis.parts.empty()) {
        if (result->profile) {
            study.adopt({result->recipe.series, std::nullopt, result->profile});
        }
        for (const std::shared_ptr<const Result>& part : result->parts) {
            openAndKeep(study, part);
        }
        return;
    }
    Settings& own = study.open(analysis.id).settings;
    for (const auto& [name, value] : result->recipe.settings.values) {
        if (analysis.parameter(name)->scope != ParameterScope::Series) {
            own.set(name, value);
        }
    }
    if (!analysis.readsNotes()) {
        study.keep(result);
    }
}

} // namespace

std::span<const Analysis> allAnalyses() {
    static const std::vector<Analysis> table{
#define ROW(name) analyses::name(),
#include "engine/analyses/Table.inc"
#undef ROW
    };
    return table;
}

const Analysis* findAnalysis(std::string_view id) {
    const auto found = std::ranges::find(allAnalyses(), id, &Analysis::id);
    return found != allAnalyses().end() ? &*found : nullptr;
}

const Analysis& analysisNamed(std::string_view id) {
    if (const Analysis* analysis = findAnalysis(id)) {
        return *analysis;
    }
    throw InputError(fmt::format("There is no analysis \"{}\".", id));
}

const Analysis& mainList(FindingKind kind) {
    return *std::ranges::find(allAnalyses(), kind, &Analysis::mainList);
}

const Analysis& listOf(Subject subject) {
    return *std::ranges::find(allAnalyses(), subject, &Analysis::subject);
}

void setSuggestedWindow(Settings& settings, std::int64_t window) {
    settings.set(setting::window, window);
    settings.set(setting::anyLength, !settings.has(setting::sets));
}

Recipe recipeFor(const Study& study, const SeriesDef& series, std::string_view analysis, const Settings& given) {
    const std::vector<Parameter>& parameters = analysisNamed(analysis).parameters;
    for (const auto& [name, value] : given.values) {
        if (analysisNamed(analysis).parameter(name) == nullptr) {
            throw InputError(fmt::format("The analysis \"{}\" has no setting \"{}\".", analysis, name));
        }
    }
    const Settings marked = withMarks(parameters, given);
    const Settings shared = study.settingsOf(series);
    const OpenAnalysis* open = study.opened(analysis);
    Settings settings = open != nullptr ? open->settings : Settings();
    for (const Parameter& parameter : parameters) {
        if (const auto own = marked.values.find(parameter.name); own != marked.values.end()) {
            settings.set(parameter.name, own->second);
        } else if (const auto found = shared.values.find(parameter.name);
                   found != shared.values.end() && parameter.scope == ParameterScope::Series) {
            settings.set(parameter.name, found->second);
        }
    }
    return {std::string(analysis), series, completeSettings(parameters, settings)};
}

Inputs inputsFor(const Study& study, const Recipe& recipe) {
    Inputs inputs{.series = study.seriesOf(recipe.series),
                  .settings = recipe.settings,
                  .earlier = study.result(recipe.series, recipe.analysis),
                  .memos = study.memos};
    if (const std::optional<SeriesDef> other = recipe.other()) {
        inputs.other = study.seriesOf(*other);
    }
    for (const SeriesDef& other : recipe.others()) {
        inputs.others.push_back(study.seriesOf(other));
    }
    if (analysisNamed(recipe.analysis).readsNotes()) {
        inputs.notes = notesOf(study, recipe.series);
        inputs.events = eventsOf(study, recipe.series);
    }
    return inputs;
}

Result runAnalysis(const Recipe& recipe, Inputs inputs, const Task& task) {
    const Analysis& analysis = analysisNamed(recipe.analysis);
    completeWindow(analysis, inputs.settings, inputs.series);
    inputs.settings.declared.resize(analysis.parameters.size());
    std::ranges::transform(analysis.parameters, inputs.settings.declared.begin(), &Parameter::name);
    Result result{recipe, inputs.window()};
    analysis.run(inputs, result, task);
    return result;
}

std::shared_ptr<const Result> runAnalysis(const Study& study, const Recipe& recipe, const Task& task) {
    Inputs inputs = inputsFor(study, recipe);
    if (inputs.earlier && inputs.earlier->recipe == recipe && !analysisNamed(recipe.analysis).readsNotes()) {
        return inputs.earlier;
    }
    return std::make_shared<const Result>(runAnalysis(recipe, std::move(inputs), task));
}

std::shared_ptr<const Result> runAndKeep(Study& study, const Analysis& analysis, Settings settings, const Task& task,
                                         const std::function<void(Inputs&)>& adjust) {
    const SeriesDef series = study.currentSeries().def;
    completeWindow(analysis, settings, study.seriesOf(series));
    study.applySettings(series, settings);
    // The study now has what belongs to the series, in the form in which it will ask for it again.
    const Settings taken = study.settingsOf(series);
    settings = completeSettings(analysis.parameters, settings);
    std::erase_if(settings.values, [&](const auto& given) {
        return analysis.parameter(given.first)->scope == ParameterScope::Series && taken.has(given.first);
    });
    const Recipe recipe = recipeFor(study, series, analysis.id, settings);
    Inputs inputs = inputsFor(study, recipe);
    if (adjust) {
        adjust(inputs);
    }
    auto result = std::make_shared<const Result>(runAnalysis(recipe, std::move(inputs), task));
    openAndKeep(study, result);
    return result;
}

} // namespace refrain

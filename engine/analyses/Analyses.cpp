#include "engine/analyses/Analyses.h"

#include "engine/algorithms/SuggestWindow.h"
#include "engine/core/Errors.h"
#include "engine/study/Events.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain {
namespace analyses {

#define ROW(name) Analysis name();
#include "engine/analyses/Table.inc"
#undef ROW

} // namespace analyses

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

Recipe recipeFor(const Study& study, const SeriesDef& series, std::string_view analysis, const Settings& given) {
    const std::vector<Parameter>& parameters = analysisNamed(analysis).parameters;
    const Settings shared = study.settingsOf(series);
    const OpenAnalysis* open = study.opened(analysis);
    Settings settings = open != nullptr ? open->settings : Settings();
    for (const Parameter& parameter : parameters) {
        if (const auto own = given.values.find(parameter.name); own != given.values.end()) {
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
                  .earlier = study.result(recipe.series, recipe.analysis)};
    if (const std::optional<SeriesDef> other = recipe.other()) {
        inputs.other = study.seriesOf(*other);
    }
    for (const SeriesDef& other : recipe.others()) {
        inputs.others.push_back(study.seriesOf(other));
    }
    if (analysisNamed(recipe.analysis).readsNotes) {
        inputs.notes = notesOf(study, recipe.series);
        inputs.events = eventsOf(study, recipe.series);
    }
    return inputs;
}

Result runAnalysis(const Recipe& recipe, Inputs inputs, const Task& task) {
    const Analysis& analysis = analysisNamed(recipe.analysis);
    for (const Parameter& parameter : analysis.parameters) {
        if (lacksWindow(parameter, inputs.settings)) {
            inputs.settings.set(parameter.name, suggestWindow(inputs.series.values()).window);
        }
    }
    Result result{recipe, inputs.window()};
    analysis.run(inputs, result, task);
    return result;
}

std::shared_ptr<const Result> runAnalysis(const Study& study, const Recipe& recipe, const Task& task) {
    Inputs inputs = inputsFor(study, recipe);
    if (inputs.earlier && inputs.earlier->recipe == recipe && !analysisNamed(recipe.analysis).readsNotes) {
        return inputs.earlier;
    }
    return std::make_shared<const Result>(runAnalysis(recipe, std::move(inputs), task));
}

} // namespace refrain

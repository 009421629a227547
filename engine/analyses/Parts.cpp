#include "engine/analyses/Parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain::analyses {

Parameter windowParameter() {
    return {.name = setting::window,
            .type = ParameterType::Window,
            .help = "Rows, or a length of time such as 1d; auto looks for a period",
            .scope = ParameterScope::Series};
}

Parameter topParameter(std::int64_t count) {
    return {.name = setting::top, .help = "How many to list", .defaultValue = count, .scope = ParameterScope::Series};
}

Parameter includeConstantParameter() {
    return {.name = setting::includeConstant,
            .type = ParameterType::Switch,
            .help = "Let windows of one stuck value count",
            .scope = ParameterScope::Series};
}

Parameter maskParameter() {
    return {.name = setting::mask,
            .type = ParameterType::RowsList,
            .help = "Leave these rows out of the ranking",
            .scope = ParameterScope::Series};
}

std::vector<Parameter> withMasks(std::vector<Parameter> parameters) {
    parameters.push_back(maskParameter());
    parameters.push_back({.name = setting::maskFlat,
                          .help = "Leave out windows with N equal values in a row",
                          .min = 2,
                          .max = std::numeric_limits<std::int64_t>::max(),
                          .scope = ParameterScope::Series});
    parameters.push_back({.name = setting::maskBelow,
                          .type = ParameterType::Real,
                          .help = "Leave out windows whose maximum less minimum is below X",
                          .scope = ParameterScope::Series});
    return parameters;
}

std::vector<Parameter> withColumns(std::vector<Parameter> parameters) {
    parameters.push_back({.name = setting::columns,
                          .type = ParameterType::Columns,
                          .help = "Search these columns together, for one list",
                          .scope = ParameterScope::Series});
    parameters.push_back({.name = setting::allColumns,
                          .type = ParameterType::Switch,
                          .help = "The same for every numeric column",
                          .scope = ParameterScope::Series,
                          .excludes = {setting::columns}});
    return parameters;
}

std::vector<Parameter> normalParameters() {
    return {{.name = setting::normalRanges,
             .type = ParameterType::RowsList,
             .help = "These rows are normal: the reference for anomalies, and never one themselves",
             .scope = ParameterScope::Series,
             .spelling = "normal"},
            {.name = setting::normalFile,
             .type = ParameterType::Series,
             .help = "A recording that is normal, as that reference",
             .scope = ParameterScope::Series},
            {.name = setting::rejected,
             .type = ParameterType::RowsList,
             .help = "These anomalies are of no interest, nor are their look-alikes",
             .scope = ParameterScope::Series,
             .spelling = "reject"},
            {.name = setting::topIsGiven,
             .type = ParameterType::Switch,
             .help = "Cut the list even where its anomalies are confident",
             .scope = ParameterScope::Series,
             .marks = setting::top}};
}

Field distance() {
    return field::value("distance", "Distance", "To the stretch that it is compared with");
}

void mentionMissingData(const Series& series, Result& result) {
    if (const std::size_t runs = missingRanges(series.values()).size(); runs > 0) {
        result.summary += fmt::format(" Missing data is not ranked: {}.", counted(runs, "stretch", "stretches"));
    }
}

void addDiscordFindings(Result& result, std::string_view prefix, std::span<const Discord> discords) {
    for (const Discord& discord : discords) {
        Finding& finding =
            result.add(prefix, {{}, FindingKind::Anomaly, discord.position, result.window, discord.distance});
        if (discord.normalMatch != noNeighbour) {
            finding.matches = {discord.normalMatch};
        }
    }
}

std::vector<std::size_t> numericColumns(const Table& table, const std::vector<std::size_t>& chosen) {
    std::vector<std::size_t> columns = table.numericColumns();
    std::erase_if(columns,
                  [&](std::size_t column) { return !chosen.empty() && std::ranges::count(chosen, column) == 0; });
    return columns;
}

std::vector<std::span<const double>> valuesOf(const Series& series, std::span<const std::size_t> columns) {
    std::vector values(std::max<std::size_t>(columns.size(), 1), series.values());
    std::ranges::transform(columns, values.begin(),
                           [&](std::size_t column) { return series.withColumn(column).values(); });
    return values;
}

std::vector<std::size_t> columnsAt(std::span<const std::size_t> columns, std::span<const std::size_t> places) {
    std::vector<std::size_t> chosen(columns.empty() ? 0 : places.size());
    std::ranges::transform(places.first(chosen.size()), chosen.begin(),
                           [&](std::size_t place) { return columns[place]; });
    return chosen;
}

std::vector<std::size_t> othersNamed(const Inputs& inputs, const Recipe& recipe, std::string_view list) {
    const std::vector<SeriesDef> all = recipe.others();
    std::vector<std::size_t> places;
    for (const SeriesDef& def : inputs.settings.get<std::vector<SeriesDef>>(list)) {
        if (const auto place = static_cast<std::size_t>(std::ranges::find(all, def) - all.begin());
            def != recipe.series && place < inputs.others.size()) {
            places.push_back(place);
        }
    }
    return places;
}

void placeInOther(Finding& finding, const Inputs& inputs, std::size_t other) {
    const Series& series = inputs.others[other];
    const bool isColumn = &series.table() == &inputs.series.table() || series.table().sourceName.empty();
    finding.outside = {isColumn ? series.name() : series.table().sourceName, other, series.timeText(finding.position)};
}

std::vector<std::size_t> sameColumnsIn(const Series& other, const Series& series,
                                       std::span<const std::size_t> columns) {
    std::vector<std::size_t> same(columns.begin(), columns.end());
    if (&other.table() != &series.table()) {
        std::ranges::transform(columns, same.begin(), [&](std::size_t column) {
            const std::string& name = series.table().columns[column].name;
            return other.table().findColumn(name.empty() ? std::to_string(column) : name);
        });
    }
    return same;
}

std::vector<std::size_t> columnsInScope(const Inputs& inputs) {
    const auto chosen = inputs.settings.get<std::vector<std::size_t>>(setting::columns);
    const bool isAll = inputs.settings.get<bool>(setting::allColumns);
    return isAll || !chosen.empty() ? numericColumns(inputs.series.table(), isAll ? std::vector<std::size_t>() : chosen)
                                    : chosen;
}

} // namespace refrain::analyses

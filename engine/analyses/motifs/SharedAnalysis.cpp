// What several series have in common, and others lack.
#include "engine/analyses/Parts.h"
#include "engine/analyses/motifs/SharedMotifs.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain::analyses {
namespace {

void runShared(const Inputs& inputs, Result& result, const Task& task) {
    const std::vector<std::size_t> members = othersNamed(inputs, result.recipe, "with");
    std::vector group{inputs.series.values()};
    for (const std::size_t other : members) {
        group.push_back(inputs.others[other].values());
    }
    SharedMotifOptions options{inputs.picking().top, inputs.settings.find<std::int64_t>(setting::window)};
    for (const std::size_t other : othersNamed(inputs, result.recipe, "lacking")) {
        options.against.push_back(inputs.others[other].values());
    }
    std::size_t count = 0;
    std::size_t clear = 0;
    std::size_t partial = 0;
    for (const SharedMotif& motif : findSharedMotifs(group, options, task)) {
        ++count;
        const std::int64_t lacking = std::ranges::count(motif.isThere, false);
        partial += lacking > 0 ? 1 : 0;
        clear += motif.clear ? 1 : 0;
        for (std::size_t member = 0; member < group.size(); ++member) {
            Finding& finding = result.findings.emplace_back(Finding{.label = fmt::format("C{}", count),
                                                                    .kind = FindingKind::Repeat,
                                                                    .position = motif.positions[member],
                                                                    .length = motif.length,
                                                                    .value = motif.correlations[member],
                                                                    .matches = {motif.positions[0]}});
            if (!motif.isThere[member]) {
                finding.reasons = {"Not in this file: its nearest shape may be chance."};
            } else if (lacking > 0) {
                finding.reasons = {fmt::format("In {} of the {} files.", std::ssize(group) - lacking, group.size())};
            } else if (!motif.clear && group.size() > 1) {
                finding.reasons = {"May be chance."};
            }
            if (member > 0) {
                placeInOther(finding, inputs, members[member - 1]);
            }
        }
    }
    result.summary =
        fmt::format("{} in {}{}{}.", counted(count - partial, "shape"),
                    group.size() == 1 ? "this series" : fmt::format("each of {} series", group.size()),
                    options.against.empty() ? "" : " and in none of " + counted(options.against.size(), "other"),
                    group.size() == 1 ? "" : fmt::format("; {} clear", clear)) +
        (partial > 0 ? fmt::format(" {} only in some.", counted(partial, "shape is", "shapes are")) : "");
}

} // namespace

Analysis shared() {
    Parameter window = windowParameter();
    window.help = "Rows, or a length of time such as 1d (default: search every length)";
    window.mayStayUnset = true;
    Parameter top = topParameter(3);
    window.scope = top.scope = ParameterScope::Scripts;
    return {.id = "shared",
            .title = "Shared shapes",
            .purpose = "Find what several series have in common, or what others lack",
            .parameters = {{.name = "with",
                            .type = ParameterType::SeriesList,
                            .caption = "Also in",
                            .help = "The other series that have it",
                            .isOperand = true},
                           {.name = "lacking",
                            .type = ParameterType::SeriesList,
                            .caption = "Not in",
                            .help = "The series that lack it",
                            .spelling = "against"},
                           window,
                           top},
            .layout =
                entries({field::value("correlation", "Correlation", "With the occurrence in the first series", 4)}),
            .run = runShared};
}

} // namespace refrain::analyses

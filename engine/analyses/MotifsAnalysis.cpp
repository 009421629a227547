// What repeats most closely.
#include "engine/analyses/Analyses.h"
#include "engine/analyses/MainLists.h"
#include "engine/analyses/Parts.h"

#include <fmt/core.h>

namespace refrain {

ProfileLists listsOf(const Findings& findings) {
    const auto emptyList = [&](std::string_view id, const char* summary) {
        return Result{.recipe = {std::string(id)},
                      .window = findings.window,
                      .summary = summary,
                      .valueName = "distance",
                      .spec = findings.spec,
                      .selfJoin = findings.selfJoin,
                      .approximate = findings.approximate};
    };
    ProfileLists lists{emptyList(motifsId, "The shapes that repeat most closely."),
                       emptyList("discords", "The windows furthest from their nearest neighbour.")};
    for (const Motif& motif : findings.motifs) {
        lists.motifs.add("M", {.label = {},
                               .kind = FindingKind::Repeat,
                               .position = motif.positions.at(0),
                               .length = findings.window,
                               .value = motif.distance,
                               .matches = {motif.positions.begin() + 1, motif.positions.end()},
                               .matchesAreElsewhere = !findings.selfJoin});
    }
    for (const Discord& discord : findings.discords) {
        lists.discords.add("D", {.label = {},
                                 .kind = FindingKind::Anomaly,
                                 .position = discord.position,
                                 .length = findings.window,
                                 .value = discord.distance,
                                 .matches = std::vector(discord.neighbour == noNeighbour ? 0 : 1, discord.neighbour),
                                 .matchesAreElsewhere = !findings.selfJoin});
    }
    return lists;
}

ProfileLists pickLists(const Series& series, const ProfileResult& profile, const FindingOptions& picking,
                       const std::stop_token& stop) {
    return listsOf(pickFindings(series.values(), profile, picking, stop));
}

namespace analyses {
namespace {

void runMotifs(const Inputs& inputs, Result& result, const Task& task) {
    const auto profile = profileOf(inputs.series.values(), std::nullopt, inputs.window(), {}, task);
    Result picked = pickLists(inputs.series, *profile, inputs.picking(), task.stop).motifs;
    picked.recipe = result.recipe;
    picked.notices = profile->notices;
    result = std::move(picked);
}

} // namespace

Analysis motifs() {
    return {.id = motifsId,
            .title = "Motifs",
            .purpose = "List the shapes that repeat most closely",
            .parameters = withMasks({windowParameter(),
                                     topParameter(3),
                                     includeConstantParameter(),
                                     {.name = setting::dismiss,
                                      .type = ParameterType::RowsList,
                                      .help = "Let no motif touch these rows",
                                      .scope = ParameterScope::Series}}),
            .presentation = {.layout = Presentation::Layout::Motifs},
            .run = runMotifs};
}

} // namespace analyses
} // namespace refrain

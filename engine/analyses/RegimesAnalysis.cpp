// Where the behaviour changes.
#include "engine/algorithms/Regimes.h"
#include "engine/analyses/Parts.h"

#include <fmt/core.h>

namespace refrain::analyses {
namespace {

void runRegimes(const Inputs& inputs, Result& result, const Task& task) {
    const std::span<const double> values = inputs.series.values();
    const auto wanted = static_cast<int>(inputs.settings.get<std::int64_t>("regimes"));
    Regimes found =
        findRegimes(values, result.window, profileOf(values, std::nullopt, result.window, {}, task)->profile,
                    wanted > 0 ? std::optional(wanted) : std::nullopt, task.stop);
    for (const std::int64_t boundary : found.boundaries) {
        result.add("B", {{}, FindingKind::Plain, boundary, result.window, found.crossings[boundary]});
    }
    result.valueName = "crossings";
    result.curves.push_back({"Neighbours that cross", std::move(found.crossings)});
    const std::int64_t count = std::ssize(found.boundaries) + 1;
    result.summary = count == 1
                         ? "One regime: the behaviour shows no clear change."
                         : fmt::format("{} regimes. The fewer neighbours cross a boundary, the clearer it is.", count);
    if (count < wanted) {
        result.notices.push_back(
            fmt::format("There is no room for {} regimes. Choose fewer, or a shorter window.", wanted));
    }
}

} // namespace

Analysis regimes() {
    return {.id = "regimes",
            .title = "Regimes",
            .purpose = "Find where the behaviour changes",
            .parameters = {windowParameter(),
                           {.name = "regimes",
                            .caption = "How many",
                            .help = "How many regimes (default: as many as are clear)"}},
            .presentation = {.decimals = 4, .marks = Presentation::Marks::Boundaries, .showsWhole = true},
            .run = runRegimes};
}

} // namespace refrain::analyses

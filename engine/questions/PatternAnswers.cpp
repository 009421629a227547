// The questions about what repeats.
#include "engine/analysis/Chain.h"
#include "engine/analysis/DistanceScanner.h"
#include "engine/analysis/Matches.h"
#include "engine/analysis/Snippets.h"
#include "engine/core/Errors.h"
#include "engine/questions/Answerers.h"

#include <fmt/core.h>

#include <cmath>

namespace refrain::questions {
namespace {

constexpr int usualSnippets = 3;

/// The question's range of the series or, failing that, the other series.
Series rangeOrOther(const Subject& subject, const Question& question, const char* whenNeither) {
    if (question.range) {
        return subject.series.slice(question.range->begin, question.range->end);
    }
    if (!subject.other) {
        throw InputError(whenNeither);
    }
    return *subject.other;
}

} // namespace

void answerSimilar(const Subject& subject, Answer& answer, const Task& task) {
    const Question& question = answer.question;
    const Series pattern =
        rangeOrOther(subject, question, "There is no pattern to look for. Give a range of rows or a file.");
    const auto window = static_cast<double>(pattern.size());
    MatchOptions options{.mask = question.picking.mask};
    if (const std::optional<double> least = question.leastCorrelation) {
        if (!(std::abs(*least) <= 1)) {
            throw InputError("A similarity is a correlation. Choose one from -1 to 1.");
        }
        options.radius = std::sqrt(2 * window * (1 - *least)) + 1e-5;
    } else {
        options.most = question.picking.top;
    }
    Matches matches = findMatches(subject.series.values(), pattern.values(), options, task);
    const std::int64_t origin = question.range ? question.range->begin : 0;
    for (const Match& match : matches.found) {
        answer.entries.push_back({std::to_string(answer.entries.size() + 1),
                                  EntryRole::Repeat,
                                  match.position,
                                  pattern.size(),
                                  kernels::correlationAt(match.distance, window),
                                  question.range && match.position == origin ? "The pattern itself." : "",
                                  {origin},
                                  !question.range});
    }
    answer.valueName = "correlation";
    answer.curves.push_back({"Distance to the pattern", std::move(matches.distances)});
    answer.summary = fmt::format(
        "{} of {} rows{}.", counted(answer.entries.size(), "occurrence", "occurrences"), pattern.size(),
        question.leastCorrelation ? fmt::format(" with a correlation of at least {:.4g}", *question.leastCorrelation)
                                  : "");
}

void answerCompare(const Subject& subject, Answer& answer, const Task& task) {
    const Question& question = answer.question;
    const Series normal =
        rangeOrOther(subject, question, "There is nothing to compare with. Give a normal range of rows or a file.");
    ProfileResult result = runJoin(subject.series.values(), normal.values(), question.window, {}, task);
    FindingOptions picking = question.picking;
    if (question.range) {
        picking.mask.ranges.push_back(*question.range);
    }
    const Findings found = pickFindings(subject.series.values(), result, picking, task.stop);
    const std::int64_t origin = question.range ? question.range->begin : 0;
    for (const Discord& discord : found.discords) {
        answer.entries.push_back({nextLabel(answer, 'N'),
                                  EntryRole::Anomaly,
                                  discord.position,
                                  question.window,
                                  discord.distance,
                                  "New: nothing normal is like it.",
                                  {origin + discord.neighbour},
                                  !question.range});
    }
    for (const Motif& motif : found.motifs) {
        answer.entries.push_back({nextLabel(answer, 'S'),
                                  EntryRole::Repeat,
                                  motif.positions[0],
                                  question.window,
                                  motif.distance,
                                  "Shared with what is normal.",
                                  {origin + motif.positions[1]},
                                  !question.range});
    }
    answer.valueName = "distance";
    answer.curves.push_back({"Distance to normal", std::move(result.profile.distance)});
    answer.notices = result.notices;
    answer.summary = "What is new, and what is shared, against " +
                     (question.range ? fmt::format("rows {}:{}.", origin, question.range->end)
                                     : fmt::format("\"{}\" in {}.", normal.name(), normal.table().sourceName));
}

void answerChain(const Subject& subject, Answer& answer, const Task& task) {
    const std::span<const double> values = subject.series.values();
    const std::int64_t window = answer.question.window;
    const std::vector<std::int64_t> chain = findChain(values, window, answer.question.picking.mask, task);
    for (const std::int64_t link : chain) {
        answer.entries.push_back({std::to_string(answer.entries.size() + 1),
                                  EntryRole::Repeat,
                                  link,
                                  window,
                                  windowDistance(values.subspan(chain[0], window), values.subspan(link, window)),
                                  {},
                                  {chain[0]}});
    }
    answer.valueName = "drift";
    answer.summary =
        chain.empty()
            ? "No two windows form a chain."
            : fmt::format("The longest chain has {} links. Drift is the distance from the first.", chain.size());
}

void answerSnippets(const Subject& subject, Answer& answer, const Task& task) {
    const Question& question = answer.question;
    Snippets snippets = findSnippets(subject.series.values(), question.window,
                                     question.count > 0 ? question.count : usualSnippets, question.picking.mask, task);
    for (const Snippet& snippet : snippets.found) {
        answer.entries.push_back(
            {nextLabel(answer, 'S'), EntryRole::Repeat, snippet.position, question.window, snippet.share});
    }
    answer.valueName = "share";
    answer.curves.push_back({"Distance to the nearest snippet", std::move(snippets.distances)});
    answer.summary = counted(answer.entries.size(), "typical stretch", "typical stretches") +
                     ", each with the share of the series that is most like it.";
    if (snippets.sampled) {
        answer.notices.emplace_back("The series is long, so the snippets were chosen on an even sample of it.");
    }
}

} // namespace refrain::questions

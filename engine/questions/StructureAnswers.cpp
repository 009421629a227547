// The questions about the series as a whole.
#include "engine/analysis/Channels.h"
#include "engine/analysis/Regimes.h"
#include "engine/analysis/SuggestWindow.h"
#include "engine/analysis/WindowLength.h"
#include "engine/core/Errors.h"
#include "engine/questions/Answerers.h"

#include <fmt/format.h>

#include <algorithm>

namespace refrain::questions {
namespace {

constexpr int usualPanRows = 24;

/// From well under the shortest suggestion to well over the longest, and with the suggestions themselves.
std::vector<std::int64_t> panWindows(const Series& series, const Question& question,
                                     const std::vector<WindowSuggestion>& suggested) {
    const int count = question.count > 0 ? question.count : usualPanRows;
    if (const std::optional<RowRange> range = question.range) {
        checkWindow(range->begin, series.size());
        checkWindow(range->end - 1, series.size());
        if (range->empty()) {
            throw InputError("The range of windows is empty. Give the shortest first.");
        }
        return spreadWindows(range->begin, range->end - 1, count);
    }
    const auto [shortest, longest] = std::ranges::minmax(suggested, {}, &WindowSuggestion::window);
    const std::int64_t last = std::max(std::min(3 * longest.window, series.size() / 4), longest.window);
    std::vector<std::int64_t> windows =
        spreadWindows(std::min(std::max<std::int64_t>(shortest.window / 4, 8), last), last, count);
    for (const WindowSuggestion& suggestion : suggested) {
        *std::ranges::min_element(
            windows, {}, [&](std::int64_t window) { return std::abs(window - suggestion.window); }) = suggestion.window;
    }
    return windows;
}

std::vector<std::size_t> channelColumns(const Table& table, const Question& question) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (table.columns[column].role == ColumnRole::Numeric &&
            (question.columns.empty() || std::ranges::count(question.columns, column) > 0)) {
            columns.push_back(column);
        }
    }
    return columns;
}

} // namespace

void answerWindows(const Subject& subject, Answer& answer, const Task& task) {
    const std::span<const double> values = subject.series.values();
    const std::vector<WindowSuggestion> suggested = suggestWindows(values);
    answer.valueName = "correlation";
    answer.summary = "The closest pair at each window.";
    for (const WindowSuggestion& suggestion : suggested) {
        if (suggestion.isPeriod) {

            answer.summary += fmt::format(" A period: {} rows{}.", suggestion.window,
                                          durationInBrackets(subject.series, suggestion.window));
        }
    }
    const auto addRow = [&](const std::vector<PanRow>& rows, std::size_t /*row*/, const ProfileResult& result) {
        answer.pan = rows;
        FindingOptions picking = answer.question.picking;
        picking.top = 1;
        for (const Motif& motif : pickFindings(values, result, picking, task.stop).motifs) {
            const auto suggestion = std::ranges::find(suggested, result.window, &WindowSuggestion::window);
            std::string detail = windowDuration(subject.series, result.window);
            if (suggestion != suggested.end() && suggestion->isPeriod) {
                detail += detail.empty() ? "A period" : ", a period";
            }
            answer.entries.insert(std::ranges::upper_bound(answer.entries, result.window, {}, &Entry::length),
                                  {std::to_string(result.window),
                                   EntryRole::Repeat,
                                   motif.positions[0],
                                   result.window,
                                   kernels::correlationAt(motif.distance, static_cast<double>(result.window)),
                                   detail,
                                   {motif.positions[1]}});
        }
        if (subject.onPartial) {
            subject.onPartial(answer);
        }
    };
    computePanProfile(values, panWindows(subject.series, answer.question, suggested), addRow, task);
}

void answerRegimes(const Subject& subject, Answer& answer, const Task& task) {
    const Question& question = answer.question;
    const std::span<const double> values = subject.series.values();
    const ProfileResult* known = usableProfile(subject, question.window);
    const ProfileResult own =
        known != nullptr ? ProfileResult() : runJoin(values, std::nullopt, question.window, {}, task);
    Regimes regimes = findRegimes(values, question.window, (known != nullptr ? *known : own).profile,
                                  question.count > 0 ? std::optional(question.count) : std::nullopt, task.stop);
    for (const std::int64_t boundary : regimes.boundaries) {
        answer.entries.push_back(
            {nextLabel(answer, 'B'), EntryRole::Plain, boundary, question.window, regimes.crossings[boundary]});
    }
    answer.valueName = "crossings";
    answer.curves.push_back({"Neighbours that cross", std::move(regimes.crossings)});
    const std::size_t count = regimes.boundaries.size() + 1;
    answer.summary = count == 1
                         ? "One regime: the behaviour shows no clear change."
                         : fmt::format("{} regimes. The fewer neighbours cross a boundary, the clearer it is.", count);
    if (std::cmp_less(count, question.count)) {
        answer.notices.push_back(
            fmt::format("There is no room for {} regimes. Choose fewer, or a shorter window.", question.count));
    }
}

void answerChannels(const Subject& subject, Answer& answer, const Task& task) {
    const Series& series = subject.series;
    const Table& table = series.table();
    const std::vector<std::size_t>& columns = answer.question.columns = channelColumns(table, answer.question);
    std::vector<std::span<const double>> channels(columns.size());
    std::ranges::transform(columns, channels.begin(), [&](std::size_t column) {
        return std::span(table.columns[column].values).subspan(series.firstRow(), series.size());
    });
    ChannelFindings found = analyseChannels(channels, answer.question.window, answer.question.picking, task);
    const auto add = [&](const ChannelFinding& finding, char prefix, EntryRole role) {
        Entry entry{nextLabel(answer, prefix), role, finding.position,   answer.question.window,
                    finding.distance,          {},   {finding.neighbour}};
        for (const std::size_t channel : finding.channels) {
            entry.columns.push_back(columns[channel]);
            entry.detail += (entry.columns.size() > 1 ? ", " : "") + table.label(columns[channel]);
        }
        answer.entries.push_back(std::move(entry));
    };
    for (const ChannelFinding& motif : found.motifs) {
        add(motif, 'M', EntryRole::Repeat);
    }
    for (const ChannelFinding& anomaly : found.anomalies) {
        add(anomaly, 'A', EntryRole::Anomaly);
    }
    answer.valueName = "distance";
    // The anomalies' own profile first: that is the one to draw.
    for (std::size_t step = 0; step < columns.size(); ++step) {
        const std::size_t k = (found.widest + step) % columns.size();
        answer.curves.push_back(
            {"Profile over " + counted(k + 1, "channel", "channels"), std::move(found.profiles[k].distance)});
    }
    answer.summary = fmt::format(
        "The best motif in 1 to {} channels, then the anomalies, with the channels that take part.", columns.size());
}

} // namespace refrain::questions

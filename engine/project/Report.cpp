#include "engine/project/Report.h"

#include "engine/analysis/WindowLength.h"
#include "engine/project/SvgPlot.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

namespace refrain {
namespace {

using report::escaped;

constexpr std::size_t mostReportRows = 50;

constexpr std::string_view reportStyle = R"(
body { font: 14px/1.45 system-ui, sans-serif; color: #1d2433; max-width: 960px; margin: 32px auto; padding: 0 16px; }
h1 { font-size: 22px; margin-bottom: 0; } h2 { font-size: 17px; margin: 32px 0 0; } h3 { font-size: 13px; margin: 12px 0 0; }
p { color: #667085; margin: 4px 0; } .notice { color: #9a6700; }
table { border-collapse: collapse; width: 100%; margin-top: 8px; }
th, td { text-align: left; padding: 3px 10px 3px 0; border-bottom: 1px solid #e4e7ec; white-space: pre-line; }
th { color: #667085; font-weight: normal; text-transform: capitalize; } td:nth-child(2) { white-space: nowrap; }
.shape { width: 160px; display: block; } tr, svg { break-inside: avoid; }
)";

void writeNotices(std::ostream& out, const std::vector<std::string>& notices) {
    for (const std::string& notice : notices) {
        out << "<p class=\"notice\">" << escaped(notice) << "</p>\n";
    }
}

std::string shapesOf(const Series& series, const Entry& entry) {
    const std::span<const double> values =
        entry.columns.empty()
            ? series.values()
            : std::span(series.table().columns[entry.columns[0]].values).subspan(series.firstRow(), series.size());
    std::vector windows{values.subspan(entry.position, entry.length)};
    for (std::size_t i = 0; i < entry.matches.size() && !entry.matchesAreElsewhere; ++i) {
        windows.push_back(values.subspan(entry.matches[i], entry.length));
    }
    return report::shapePlot(windows, entry.role);
}

void writeEntryTable(std::ostream& out, const Series& series, const Answer& answer) {
    if (answer.entries.empty()) {
        return;
    }
    out << "<table><tr><th><th>Time<th>Position<th>Rows<th>" << escaped(answer.valueName) << "<th>Shape<th>\n";
    for (const Entry& entry : std::span(answer.entries).first(std::min(answer.entries.size(), mostReportRows))) {
        out << fmt::format("<tr><td><b>{}</b><td>{}<td>{}<td>{}<td>{}<td>{}<td>{}\n", escaped(entry.label),
                           series.timeText(entry.position), entry.position, entry.length,
                           answer.valueName.empty() ? "" : fmt::format("{:.5g}", entry.value), shapesOf(series, entry),
                           escaped(entry.detail));
    }
    out << "</table>\n";
    if (answer.entries.size() > mostReportRows) {
        out << fmt::format("<p>And {} more, which an export lists.</p>\n", answer.entries.size() - mostReportRows);
    }
}

void writeSection(std::ostream& out, std::string_view title, const Series& series, const Answer& answer) {
    out << "<h2>" << title << "</h2>\n<p>" << escaped(answer.summary) << "</p>\n";
    writeNotices(out, answer.notices);
    std::vector overlaid{series.values()};
    for (const Curve& curve : answer.curves) {
        if (curve.overSeries) {
            overlaid.emplace_back(curve.values);
        }
    }
    out << (answer.pan.empty() ? report::timePlot(series, overlaid, answer.entries) : report::panPlot(answer.pan))
        << '\n';
    if (!answer.curves.empty()) {
        out << "<h3>" << escaped(answer.curves[0].name) << "</h3>\n"
            << report::timePlot(series, {answer.curves[0].values}, {}) << '\n';
    }
    writeEntryTable(out, series, answer);
}

Answer findingsAsAnswer(const Series& series, const ProfileResult& result, const FindingOptions& picking,
                        const std::stop_token& stop) {
    const Findings findings = pickFindings(series.values(), result, picking, stop);

    Answer answer{.question = {}, .valueName = "distance", .notices = result.notices};
    answer.summary = fmt::format("{} {} profile{}, {} distance, with a window of {} rows{}.",
                                 result.plan.variant.exact ? "Exact" : "Approximate", nameOf(result.spec.kind),
                                 result.selfJoin ? "" : " against a second series", nameOf(result.spec.metric),
                                 result.window, durationInBrackets(series, result.window));
    if (!result.complete) {
        answer.notices.emplace_back("The run was stopped, so these are only the best distances so far.");
    }
    if (picking.mask != Mask() || !picking.dismissed.empty()) {
        answer.notices.emplace_back("Some windows are masked or dismissed, and so not ranked.");
    }
    int rank = 0;
    for (const Motif& motif : findings.motifs) {
        answer.entries.push_back({fmt::format("M{}", ++rank),
                                  EntryRole::Repeat,
                                  motif.positions[0],
                                  result.window,
                                  motif.distance,
                                  fmt::format("Closest match at {}.", motif.positions[1]),
                                  {motif.positions.begin() + 1, motif.positions.end()},
                                  !result.selfJoin});
    }
    rank = 0;
    for (const Discord& discord : findings.discords) {
        answer.entries.push_back({fmt::format("A{}", ++rank),
                                  EntryRole::Anomaly,
                                  discord.position,
                                  result.window,
                                  discord.distance,
                                  {},
                                  std::vector(discord.neighbour == noNeighbour ? 0 : 1, discord.neighbour),
                                  !result.selfJoin});
    }
    Curve curve{"Matrix profile", result.profile.sum};
    for (std::size_t entry = 0; entry < result.profile.distance.size(); entry += result.profile.neighbours) {
        curve.values.push_back(result.profile.distance[entry]);
    }
    if (!curve.values.empty()) {
        answer.curves.push_back(std::move(curve));
    }
    return answer;
}

} // namespace

void writeReport(std::ostream& out, const Project& project, const Series& series, const std::stop_token& stop) {
    const std::string title = escaped(series.table().sourceName + ": " + series.name());
    out << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>" << title << "</title>\n<style>"
        << reportStyle << "</style>\n<h1>" << title << "</h1>\n<p>" << series.size()
        << " rows, analysed by Refrain.</p>\n";
    writeNotices(out, series.table().notices);
    if (!project.annotations.notes.empty()) {
        writeSection(out, titleOf(QuestionKind::Notes), series,
                     ask({.series = series, .notes = project.annotations.notes}, {QuestionKind::Notes}));
    }
    if (project.profile) {
        writeSection(out, "Motifs and anomalies", series,
                     findingsAsAnswer(series, *project.profile, project.annotations.picking, stop));
    }
    for (const std::shared_ptr<const Answer>& answer : project.answers) {
        Task{.stop = stop}.advance(0);
        if (answer->question.kind != QuestionKind::Notes) {
            writeSection(out, titleOf(answer->question.kind), series, *answer);
        }
    }
    out << "</html>\n";
}

} // namespace refrain

#include "engine/export/StudyReport.h"

#include "engine/algorithms/WindowLength.h"
#include "engine/analyses/Analyses.h"
#include "engine/analyses/MainLists.h"
#include "engine/export/SvgPlot.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

namespace refrain {
namespace {

using svg::escaped;

constexpr std::size_t mostReportRows = 50;

constexpr std::size_t mostReportShapes = 12;

constexpr std::string_view reportStyle = R"(
body { font: 14px/1.45 system-ui, sans-serif; color: #1d2433; max-width: 960px; margin: 32px auto; padding: 0 16px; }
h1 { font-size: 22px; margin: 40px 0 0; } h2 { font-size: 17px; margin: 32px 0 0; } h3 { font-size: 13px; margin: 12px 0 0; }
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

std::string shapesOf(const Series& series, const Finding& finding) {
    const std::span<const double> values =
        std::span(series.table().columns[finding.columnIn(series)].values).subspan(series.firstRow(), series.size());
    std::vector windows{values.subspan(finding.position, finding.length)};
    for (std::size_t i = 0; i < std::min(finding.matches.size(), mostReportShapes) && !finding.matchesAreElsewhere;
         ++i) {
        windows.push_back(values.subspan(finding.matches[i], finding.length));
    }
    return svg::shapePlot(windows, finding.kind);
}

std::string remarkOn(const Series& series, const Finding& finding, const Presentation& presentation) {
    if (presentation.layout == Presentation::Layout::Motifs && !finding.matches.empty() && finding.reasons.empty()) {
        return fmt::format("Closest match at {}.", finding.matches[0]);
    }
    return (finding.column ? series.table().label(*finding.column) + ": " : "") + finding.detail();
}

void writeFindingTable(std::ostream& out, const Series& series, const Result& result, const Analysis& analysis) {
    if (result.findings.empty()) {
        return;
    }
    // What the analyst wrote is never cut short.
    const std::size_t listed = std::min(result.findings.size(), analysis.readsNotes ? SIZE_MAX : mostReportRows);
    out << "<table><tr><th><th>Time<th>Position<th>Rows<th>" << escaped(result.valueName) << "<th>Shape<th>\n";
    for (const Finding& finding : std::span(result.findings).first(listed)) {
        const bool isHere = finding.outside.empty();
        out << fmt::format("<tr><td><b>{}</b><td>{}<td>{}<td>{}<td>{}<td>{}<td>{}\n", escaped(finding.label),
                           isHere ? series.timeText(finding.position) : escaped(finding.outside), finding.position,
                           finding.length, result.valueName.empty() ? "" : fmt::format("{:.5g}", finding.value),
                           isHere ? shapesOf(series, finding) : "",
                           escaped(remarkOn(series, finding, analysis.presentation)));
    }
    out << "</table>\n";
    if (result.findings.size() > listed) {
        out << fmt::format("<p>And {} more, which an export lists.</p>\n", result.findings.size() - listed);
    }
}

void writeSection(std::ostream& out, const Series& series, const Result& result) {
    const Analysis& analysis = analysisNamed(result.recipe.analysis);
    out << "<h2>" << analysis.title << "</h2>\n<p>" << escaped(result.summary);
    if (result.window > 0) {
        out << fmt::format(" The window is {} rows{}.", result.window, durationInBrackets(series, result.window));
    }
    out << "</p>\n";
    writeNotices(out, result.notices);
    std::vector overlaid{series.values()};
    for (const Curve& curve : result.curves) {
        if (curve.overSeries) {
            overlaid.emplace_back(curve.values);
        }
    }
    out << (result.pan.empty() ? svg::timePlot(series, overlaid, result.findings) : svg::panPlot(result.pan)) << '\n';
    if (!result.curves.empty()) {
        out << "<h3>" << escaped(result.curves[0].name) << "</h3>\n"
            << svg::timePlot(series, {result.curves[0].values}, {}) << '\n';
    }
    writeFindingTable(out, series, result, analysis);
}

void describeProfile(Result& motifs, const ProfileResult& profile, const FindingOptions& picking) {
    motifs.summary = fmt::format("{} {} profile{}, {} distance.", profile.plan.variant.exact ? "Exact" : "Approximate",
                                 nameOf(profile.spec.kind), profile.selfJoin ? "" : " against a second series",
                                 nameOf(profile.spec.metric));
    motifs.notices = profile.notices;
    if (!profile.complete) {
        motifs.notices.emplace_back("The run was stopped, so these are only the best distances so far.");
    }
    if (picking.mask != Mask() || !picking.dismissed.empty()) {
        motifs.notices.emplace_back("Some windows are masked or dismissed, and so not ranked.");
    }
    Curve curve{"Matrix profile", profile.profile.sum};
    for (std::size_t entry = 0; entry < profile.profile.distance.size(); entry += profile.profile.neighbours) {
        curve.values.push_back(profile.profile.distance[entry]);
    }
    if (!curve.values.empty()) {
        motifs.curves.push_back(std::move(curve));
    }
}

/// The anomalies and the motifs. Where there is no anomaly list, the profile's discords stand in for it.
void writeMainLists(std::ostream& out, const Study& study, const SeriesDef& def, const std::stop_token& stop) {
    const Series series = study.seriesOf(def);
    const std::shared_ptr<const Result> anomalies = study.result(def, anomaliesId);
    if (anomalies) {
        writeSection(out, series, *anomalies);
    }
    if (const KeptProfile* kept = study.profile(def)) {
        const FindingOptions picking = pickingIn(study.settingsOf(def));
        ProfileLists lists = pickLists(series, *kept->result, picking, stop);
        describeProfile(lists.motifs, *kept->result, picking);
        const std::shared_ptr<const Result> sets = study.result(def, motifsId);
        if (sets && isOrdinaryProfile(*kept->result) && sets->recipe == recipeFor(study, def, motifsId)) {
            lists.motifs.findings = sets->findings;
            lists.motifs.summary = sets->summary + ' ' + lists.motifs.summary;
            lists.motifs.notices.insert(lists.motifs.notices.end(), sets->notices.begin(), sets->notices.end());
        }
        writeSection(out, series, lists.motifs);
        if (!anomalies || !isOrdinaryProfile(*kept->result)) {
            writeSection(out, series, lists.discords);
        }
    }
}

std::string titleOfSeries(const Series& series) {
    return escaped(series.table().sourceName + ": " + series.name());
}

/// The current series first, and then the others that could be read and have something to show.
std::vector<SeriesDef> reportedSeries(const Study& study) {
    std::vector<SeriesDef> reported{study.currentSeries().def};
    for (const StudySeries& each : study.series) {
        const bool hasResults =
            study.profile(each.def) != nullptr ||
            std::ranges::count(study.results, each.def, [](const auto& kept) { return kept->recipe.series; }) > 0;
        if (each.def != reported.front() && study.source(each.def.source).table && hasResults) {
            reported.push_back(each.def);
        }
    }
    return reported;
}

/// A note stands under each reported series that it lies on. The rest stand under the first.
std::vector<ListedNote> reportedNotes(Study study, const std::vector<SeriesDef>& reported, const SeriesDef& def) {
    const auto liesOn = [](const Annotation& note, const SeriesDef& series) {
        return note.source == series.source && note.rows && (!series.rows || !note.rows->within(*series.rows).empty());
    };
    std::erase_if(study.annotations, [&](const Annotation& note) {
        return !liesOn(note, def) &&
               (def != reported.front() ||
                std::ranges::any_of(reported, [&](const SeriesDef& other) { return liesOn(note, other); }));
    });
    return notesOf(study, def);
}

} // namespace

void writeStudyReport(std::ostream& out, const Study& study, const std::stop_token& stop) {
    const std::vector<SeriesDef> reported = reportedSeries(study);
    out << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>"
        << titleOfSeries(study.seriesOf(reported.front())) << "</title>\n<style>" << reportStyle << "</style>\n";
    for (const SeriesDef& def : reported) {
        const Series series = study.seriesOf(def);
        out << "<h1>" << titleOfSeries(series) << "</h1>\n<p>" << series.size() << " rows, analysed by Refrain.</p>\n";
        writeNotices(out, series.table().notices);
        if (std::vector<ListedNote> notes = reportedNotes(study, reported, def); !notes.empty()) {
            writeSection(out, series, runAnalysis({"notes", def}, {.series = series, .notes = std::move(notes)}));
        }
        writeMainLists(out, study, def, stop);
        for (const OpenAnalysis& open : study.analyses) {
            Task{.stop = stop}.advance(0);
            if (const std::shared_ptr<const Result> result = study.result(def, open.id);
                result && open.id != anomaliesId && open.id != motifsId) {
                writeSection(out, series, *result);
            }
        }
    }
    out << "</html>\n";
}

} // namespace refrain

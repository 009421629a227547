#include "engine/export/StudyReport.h"

#include "engine/analyses/Analyses.h"
#include "engine/export/SvgPlot.h"
#include "engine/series/WindowLength.h"
#include "engine/study/Events.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <utility>

namespace refrain {
namespace {

using svg::escaped;

constexpr std::size_t maxReportRows = 50;

constexpr std::size_t maxReportShapes = 12;

constexpr std::string_view reportStyle = R"(
body { font: 14px/1.45 system-ui, sans-serif; color: #1d2433; max-width: 960px; margin: 32px auto; padding: 0 16px; }
h1 { font-size: 22px; margin: 40px 0 0; } h2 { font-size: 17px; margin: 32px 0 0; } h3 { font-size: 13px; margin: 12px 0 0; }
p { color: #667085; margin: 4px 0; } .notice { color: #9a6700; } .title { font-size: 28px; } .conclusions { color: #1d2433; white-space: pre-wrap; }
table { border-collapse: collapse; width: 100%; margin-top: 8px; }
th, td { text-align: left; padding: 3px 10px 3px 0; border-bottom: 1px solid #e4e7ec; white-space: pre-line; }
th { color: #667085; font-weight: normal; text-transform: capitalize; } .brief { white-space: nowrap; }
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
    for (std::size_t i = 0; i < std::min(finding.matches.size(), maxReportShapes) && !finding.matchesAreElsewhere;
         ++i) {
        windows.push_back(values.subspan(finding.matches[i], finding.length));
    }
    return svg::shapePlot(windows, finding.kind);
}

std::string reportedRemark(const Series& series, const Result& result, const Finding& finding) {
    return result.isPicked && finding.kind == FindingKind::Repeat
               ? fmt::format("Closest match at {}.", finding.matches.at(0))
               : remarkOn(series, finding);
}

/// The list of the notes or of the events itself.
bool listsOwnWords(const Analysis& analysis) {
    return analysis.readsNotes() && &analysis == &listOf(analysis.subject);
}

std::string labelOf(const Finding& finding) {
    const EventMark mark = finding.eventAt(0).value_or(EventMark());
    return fmt::format("<b>{}</b>{}{}", escaped(finding.label), mark.label.empty() ? "" : ' ' + escaped(mark.label),
                       mark.verdict == Verdict::Open ? "" : fmt::format(" ({})", nameOf(mark.verdict)));
}

void writeFindingTable(std::ostream& out, const Series& series, const Result& result, const Analysis& analysis) {
    if (result.findings.empty()) {
        return;
    }
    // What the analyst wrote is never cut short.
    const std::size_t listed = std::min(result.findings.size(), listsOwnWords(analysis) ? SIZE_MAX : maxReportRows);
    const std::vector<Field> values = fieldsOf(result, analysis.layout.listings.front().values);
    out << "<table><tr><th><th>Time<th>Position<th>Rows<th>" << (values.empty() ? "" : values[0].key)
        << "<th>Shape<th>\n";
    for (const Finding& finding : std::span(result.findings).first(listed)) {
        const bool isHere = !finding.outside;
        out << fmt::format("<tr><td>{}<td class=\"brief\">{}<td>{}<td>{}<td>{}<td>{}<td>{}\n", labelOf(finding),
                           isHere ? series.timeText(finding.position) : escaped(finding.outside->file),
                           finding.position, finding.length,
                           values.empty() || std::isnan(finding.value) ? "" : fmt::format("{:.5g}", finding.value),
                           isHere ? shapesOf(series, finding) : "", escaped(reportedRemark(series, result, finding)));
    }
    out << "</table>\n";
    if (result.findings.size() > listed) {
        out << fmt::format("<p>And {} more, which an export lists.</p>\n", result.findings.size() - listed);
    }
}

/// Among thousands of matches, the few that were labelled or accepted are the news.
void keepTellingEvents(Result& events) {
    const auto isTelling = [](const Finding& event) {
        const EventMark mark = event.eventAt(0).value_or(EventMark());
        return mark.verdict == Verdict::Accepted || (mark.verdict == Verdict::Open && !mark.label.empty());
    };
    if (std::ranges::any_of(events.findings, isTelling) && std::erase_if(events.findings, std::not_fn(isTelling)) > 0) {
        events.summary += fmt::format(" Those that are accepted or labelled are shown: {}.", events.findings.size());
    }
}

void writeSection(std::ostream& out, const Series& series, Result result) {
    const Analysis& analysis = analysisNamed(result.recipe.analysis);
    if (&analysis == &listOf(Subject::Events)) {
        keepTellingEvents(result);
    }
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
    out << (result.hasWindowMap() ? svg::windowMap(result.curves) : svg::timePlot(series, overlaid, result.findings))
        << '\n';
    if (analysis.pictures.periods != nullptr) {
        out << svg::periodMap(analysis.pictures.periods(result)) << '\n';
    }
    if (!result.curves.empty() && !result.hasWindowMap()) {
        out << "<h3>" << escaped(result.curves[0].name) << "</h3>\n"
            << svg::timePlot(series, {result.curves[0].values}, {}) << '\n';
    }
    writeFindingTable(out, series, result, analysis);
}

/// One finding by itself, close up, in each column that takes part.
void writeCloseUp(std::ostream& out, const Series& series, const Result& result, Finding finding) {
    constexpr std::size_t maxColumns = 4;
    const Analysis& analysis = analysisNamed(result.recipe.analysis);
    out << "<h2>" << analysis.title << ": " << escaped(finding.label) << "</h2>\n";
    if (result.approximate) {
        writeNotices(out, result.notices);
    }
    Result alone{.recipe = result.recipe, .findings = {finding}, .spec = result.spec, .isPicked = result.isPicked};
    const std::int64_t margin = std::max<std::int64_t>(2 * finding.length, 50);
    const RowRange rows = RowRange{finding.position - margin, finding.rows().end + margin}.within({0, series.size()});
    finding.position -= rows.begin;
    std::vector<std::size_t> columns =
        finding.channels.empty() ? std::vector{finding.columnIn(series)} : finding.channelsByOnset();
    columns.resize(finding.outside ? 0 : std::min(columns.size(), maxColumns));
    for (const std::size_t column : columns) {
        const Series part = series.withColumn(column).slice(rows.begin, rows.end);
        out << "<h3>" << escaped(part.name()) << "</h3>\n"
            << svg::timePlot(part, {part.values()}, {&finding, 1}, rows.begin) << '\n';
    }
    writeFindingTable(out, series, alone, analysis);
}

void writeItem(std::ostream& out, const Series& series, std::span<const Result> sections, const ReportItem& item) {
    const auto section = std::ranges::find_if(sections, [&](const Result& each) {
        return each.recipe.series == item.series && each.recipe.analysis == item.analysis;
    });
    if (section != sections.end() && !item.rows) {
        writeSection(out, series, *section);
        return;
    }
    if (section != sections.end()) {
        const auto shared = [&](const Finding& each) {
            return each.rows() == *item.rows ? HUGE_VAL : static_cast<double>(each.rows().within(*item.rows).size());
        };
        if (const auto finding = std::ranges::max_element(section->findings, {}, shared);
            finding != section->findings.end() && shared(*finding) > 0) {
            writeCloseUp(out, series, *section, *finding);
            return;
        }
    }
    writeNotices(out,
                 {fmt::format("Something that was chosen for this report, from \"{}\", is no longer among the results.",
                              item.analysis)});
}

std::string titleOfSeries(const Series& series) {
    return escaped(series.table().sourceName + ": " + series.name());
}

void writeSeriesHeading(std::ostream& out, const Study& study, const SeriesDef& def) {
    const Series series = study.seriesOf(def);
    const std::vector<std::string>& steps = study.source(def.source).steps;
    out << "<h1>" << titleOfSeries(series) << escaped(study.source(def.source).selection()) << "</h1>\n<p>"
        << series.size() << " rows, analysed by Refrain."
        << (steps.empty() ? "" : escaped(fmt::format(" Prepared by: {}.", fmt::join(steps, "; ")))) << "</p>\n";
    writeNotices(out, {series.table().notices.begin(), series.table().notices.end()});
}

} // namespace

void writeStudyReport(std::ostream& out, const Study& study, const std::stop_token& stop) {
    const ReportPlan& plan = study.report;
    const std::vector<Result> sections = reportSections(study, stop);
    std::optional<SeriesDef> headed;
    const auto head = [&](const SeriesDef& def) {
        if (std::exchange(headed, def) != def) {
            writeSeriesHeading(out, study, def);
        }
    };
    out << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>"
        << (plan.title.empty() ? titleOfSeries(study.seriesOf(study.currentSeries().def)) : escaped(plan.title))
        << "</title>\n<style>" << reportStyle << "</style>\n";
    if (!plan.title.empty()) {
        out << "<h1 class=\"title\">" << escaped(plan.title) << "</h1>\n";
    }
    if (!plan.conclusions.empty()) {
        out << "<h2>Conclusions</h2>\n<p class=\"conclusions\">" << escaped(plan.conclusions) << "</p>\n";
    }
    if (plan.items.empty()) {
        head(study.currentSeries().def);
        for (const Result& section : sections) {
            head(section.recipe.series);
            writeSection(out, study.seriesOf(section.recipe.series), section);
        }
    }
    for (const ReportItem& item : plan.items) {
        if (study.source(item.series.source).table) {
            head(item.series);
            writeItem(out, study.seriesOf(item.series), sections, item);
        }
    }
    out << "</html>\n";
}

} // namespace refrain

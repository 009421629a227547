#include "engine/export/StudyReport.h"

#include "engine/analyses/Analyses.h"
#include "engine/export/SvgPlot.h"
#include "engine/series/WindowLength.h"
#include "engine/study/Events.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <ostream>
#include <utility>

namespace refrain {
namespace {

using svg::escaped;

constexpr std::size_t maxReportRows = 50;

constexpr std::size_t maxReportShapes = 12;

constexpr std::size_t maxReportColumns = 4;

constexpr std::string_view reportStyle = R"(
body { font: 14px/1.45 system-ui, sans-serif; color: #1d2433; max-width: 960px; margin: 32px auto; padding: 0 16px; }
h1 { font-size: 22px; margin: 40px 0 0; } h2 { font-size: 17px; margin: 32px 0 0; } h3 { font-size: 13px; margin: 12px 0 0; }
p { color: #667085; margin: 4px 0; } .notice { color: #9a6700; } .title { font-size: 28px; } .conclusions { color: #1d2433; white-space: pre-wrap; }
table { border-collapse: collapse; width: 100%; margin-top: 8px; }
th, td { text-align: left; padding: 3px 10px 3px 0; border-bottom: 1px solid #e4e7ec; white-space: pre-line; }
th { color: #667085; font-weight: normal; } th::first-letter { text-transform: uppercase; } .brief { white-space: nowrap; }
.shape { width: 160px; display: block; } tr, svg { break-inside: avoid; }
)";

void writeNotices(std::ostream& out, const std::vector<std::string>& notices) {
    for (const std::string& notice : notices) {
        out << "<p class=\"notice\">" << escaped(notice) << "</p>\n";
    }
}

std::string shapesOf(const Entry& entry) {
    const Finding& finding = *entry.finding;
    const Pictures& pictures = analysisNamed(entry.result.recipe.analysis).pictures;
    const Overlay overlay = pictures.overlay != nullptr ? pictures.overlay(entry.result, finding) : Overlay();
    const Series own = entry.series.withColumn(finding.columnIn(entry.series));
    const Series matched =
        finding.matchesAreElsewhere ? entry.other.withColumn(finding.columnIn(entry.series, entry.other)) : own;
    const RowRange rows = widened(finding.rows(), overlay.context).within({0, own.size()});
    std::vector windows{own.values().subspan(rows.begin, rows.size())};
    const bool hasMatches = !finding.matchesAreElsewhere || &entry.other != &entry.series;
    for (std::size_t i = 0; i < std::min(finding.matches.size(), maxReportShapes) && hasMatches; ++i) {
        if (const std::int64_t start = finding.matches[i] + rows.begin - finding.position;
            start >= 0 && start + rows.size() <= matched.size()) {
            windows.push_back(matched.values().subspan(start, rows.size()));
        }
    }
    return svg::shapePlot(windows, finding.kind, overlay.normalised);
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

void writeUsualRows(std::ostream& out, std::span<const Entry> entries, const Listing& listing) {
    const Series& series = entries.front().series;
    const Result& result = entries.front().result;
    const std::vector<Field> values = fieldsOf(result, listing.values);
    out << "<th>Time<th>Position<th>Rows<th>" << (values.empty() ? "" : values[0].key) << "<th>Shape<th>\n";
    for (const Entry& entry : entries) {
        const Finding& finding = *entry.finding;
        const bool isHere = !finding.outside;
        out << fmt::format("<tr><td>{}<td class=\"brief\">{}<td>{}<td>{}<td>{}<td>{}<td>{}\n", labelOf(finding),
                           isHere ? series.timeText(finding.position) : escaped(finding.outside->file),
                           finding.position, finding.length,
                           values.empty() || std::isnan(finding.value) ? "" : fmt::format("{:.5g}", finding.value),
                           isHere ? shapesOf(entry) : "", escaped(reportedRemark(series, result, finding)));
    }
}

/// The badge stands under the value.
std::string reportedCell(const Field& field, const Entry& entry, const Listing& listing) {
    const bool hasBadge =
        listing.badge && field.key == listing.values.at(0).key && listing.badge->of(entry) == Cell(true);
    return fmt::format("<td{}>{}{}", field.type == FieldType::Time ? " class=\"brief\"" : "",
                       escaped(cellText(field, field.of(entry))),
                       hasBadge ? fmt::format("<br>{}", listing.badge->caption) : "");
}

std::string sublineOf(const Entry& entry, const Listing& listing) {
    std::vector<std::string> parts;
    for (const Field& field : fieldsOf(entry.result, listing.subline)) {
        parts.push_back(escaped(cellText(field, field.of(entry))));
    }
    std::erase(parts, "");
    return parts.empty() ? "" : fmt::format("<br><span style=\"color: #667085\">{}</span>", fmt::join(parts, " · "));
}

void writeOwnRows(std::ostream& out, std::span<const Entry> entries, const Listing& listing) {
    const std::vector<Field> fields = fieldsOf(entries.front().result, listing.report);
    for (const Field& field : fields) {
        out << "<th>" << field.caption;
    }
    out << "<th>Shape\n";
    for (const Entry& entry : entries) {
        out << "<tr><td>" << labelOf(*entry.finding);
        for (const Field& field : fields) {
            out << reportedCell(field, entry, listing);
        }
        out << sublineOf(entry, listing) << "<td>" << shapesOf(entry) << '\n';
    }
}

void writeTable(std::ostream& out, std::span<const Entry> entries, const Listing& listing, std::size_t most) {
    if (entries.empty()) {
        return;
    }
    out << "<table><tr><th>";
    (listing.report.empty() ? writeUsualRows : writeOwnRows)(out, entries.first(std::min(entries.size(), most)),
                                                             listing);
    out << "</table>\n";
    if (entries.size() > most) {
        out << fmt::format("<p>And {} more, which an export lists.</p>\n", entries.size() - most);
    }
}

/// The further tables sum up the findings, and so come first.
void writeTables(std::ostream& out, const Entry& whole, const Analysis& analysis) {
    const Listing& main = analysis.layout.listings.front();
    bool isHeaded = false;
    for (const Listing& listing : analysis.layout.listings) {
        if (listing.isFurther && !fieldsOf(whole.result, listing.report).empty()) {
            out << "<h3>" << listing.sheet << "</h3>\n";
            writeTable(out, listing.entriesIn(whole), listing, maxReportShapes);
            isHeaded = true;
        }
    }
    out << (isHeaded ? fmt::format("<h3>{}</h3>\n", main.sheet) : "");
    // What the analyst wrote is never cut short.
    writeTable(out, whole.within(whole.result.findings), main, listsOwnWords(analysis) ? SIZE_MAX : maxReportRows);
}

/// The columns that lead the best findings, each with the findings that it takes part in.
void writeLeadingColumns(std::ostream& out, const Series& series, const Result& result) {
    std::vector<std::size_t> shown;
    for (const Finding& leader : result.findings) {
        const Series part = series.withColumn(leader.columnIn(series));
        if (shown.size() < maxReportColumns && std::ranges::count(shown, part.column()) == 0) {
            shown.push_back(part.column());
            std::vector<Finding> own;
            std::ranges::copy_if(result.findings, std::back_inserter(own), [&](const Finding& each) {
                return std::ranges::count(each.channels, part.column()) > 0;
            });
            out << "<h3>" << escaped(part.name()) << "</h3>\n" << svg::timePlot(part, {part.values()}, own) << '\n';
        }
    }
}

void writeScorePlots(std::ostream& out, const Series& series, const Result& result) {
    out << "<h3>Anomaly score: confident above the dashed line</h3>\n"
        << svg::scorePlot(series, *result.scores, result.findings) << '\n';
    if (!result.scores->columns.empty()) {
        out << "<h3>The columns that score highest: darker is more unusual</h3>\n"
            << svg::columnScoreMap(series, result) << '\n';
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

/// The series in which the result's matches may lie. Absent when there is none, or it cannot be read.
std::optional<Series> otherOf(const Study& study, const Result& result) {
    const std::optional<SeriesDef> other = result.recipe.other();
    return other && study.source(other->source).table ? std::optional(study.seriesOf(*other)) : std::nullopt;
}

void writeSection(std::ostream& out, const Study& study, Result result) {
    const Series series = study.seriesOf(result.recipe.series);
    const std::optional<Series> other = otherOf(study, result);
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
    if (result.scores && result.channels.size() > 1 && !result.findings.empty()) {
        writeLeadingColumns(out, series, result);
    } else {
        out << (result.hasWindowMap() ? svg::windowMap(result.curves)
                                      : svg::timePlot(series, overlaid, result.findings))
            << '\n';
    }
    if (analysis.pictures.periods != nullptr) {
        out << svg::periodMap(analysis.pictures.periods(result)) << '\n';
    }
    if (!result.curves.empty() && !result.hasWindowMap()) {
        out << "<h3>" << escaped(result.curves[0].name) << "</h3>\n"
            << svg::timePlot(series, {result.curves[0].values}, {}) << '\n';
    }
    if (result.scores) {
        writeScorePlots(out, series, result);
    }
    writeTables(out, {series, other ? *other : series, result}, analysis);
}

/// One finding by itself, close up, in each column that takes part.
void writeCloseUp(std::ostream& out, const Study& study, const Result& result, const Finding& chosen) {
    const Series series = study.seriesOf(result.recipe.series);
    const std::optional<Series> other = otherOf(study, result);
    Finding finding = chosen;
    const Analysis& analysis = analysisNamed(result.recipe.analysis);
    out << "<h2>" << analysis.title << ": " << escaped(finding.label) << "</h2>\n";
    if (result.approximate) {
        writeNotices(out, result.notices);
    }
    const std::int64_t margin = std::max<std::int64_t>(2 * finding.length, 50);
    const RowRange rows = RowRange{finding.position - margin, finding.rows().end + margin}.within({0, series.size()});
    finding.position -= rows.begin;
    std::vector<std::size_t> columns =
        finding.channels.empty() ? std::vector{finding.columnIn(series)} : finding.channelsByOnset();
    columns.resize(finding.outside ? 0 : std::min(columns.size(), maxReportColumns));
    for (const std::size_t column : columns) {
        const Series part = series.withColumn(column).slice(rows.begin, rows.end);
        out << "<h3>" << escaped(part.name()) << "</h3>\n"
            << svg::timePlot(part, {part.values()}, {&finding, 1}, rows.begin) << '\n';
    }
    const Entry entry{series, other ? *other : series, result, &chosen};
    writeTable(out, {&entry, 1}, analysis.layout.listings.front(), 1);
}

void writeItem(std::ostream& out, const Study& study, std::span<const Result> sections, const ReportItem& item) {
    const auto section = std::ranges::find_if(sections, [&](const Result& each) {
        return each.recipe.series == item.series && each.recipe.analysis == item.analysis;
    });
    if (section != sections.end() && !item.rows) {
        writeSection(out, study, *section);
        return;
    }
    if (section != sections.end()) {
        const auto shared = [&](const Finding& each) {
            return each.rows() == *item.rows ? HUGE_VAL
                                             : static_cast<double>(each.rows().within(*item.rows).size()) /
                                                   static_cast<double>(each.length + item.rows->size());
        };
        if (const auto finding = std::ranges::max_element(section->findings, {}, shared);
            finding != section->findings.end() && shared(*finding) > 0) {
            writeCloseUp(out, study, *section, *finding);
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
            writeSection(out, study, section);
        }
    }
    for (const ReportItem& item : plan.items) {
        if (study.source(item.series.source).table) {
            head(item.series);
            writeItem(out, study, sections, item);
        }
    }
    out << "</html>\n";
}

} // namespace refrain

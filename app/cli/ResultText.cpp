// Results as tables for a terminal, in the layout that their analysis declares.
#include "app/cli/Console.h"
#include "app/cli/Output.h"
#include "app/cli/TextTable.h"
#include "engine/analyses/Analyses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>
#include <variant>

namespace refrain::cli {
namespace {

void writeRows(std::ostream& out, std::span<const Field> fields, std::span<const Entry> entries) {
    std::vector<TextRow> rows(1, TextRow(fields.size()));
    std::ranges::transform(fields, rows[0].begin(), [](const Field& field) { return std::string(field.caption); });
    for (const Entry& entry : entries) {
        const std::size_t row = rows.size();
        rows.emplace_back(fields.size());
        for (std::size_t column = 0; column < fields.size(); ++column) {
            const Cell cell = fields[column].of(entry);
            rows[row][column] = printable(cellText(fields[column], cell));
            // Each further text of a list has a line of its own.
            const auto* texts = std::get_if<std::vector<std::string>>(&cell);
            for (std::size_t line = 1; texts != nullptr && line < texts->size(); ++line) {
                rows.emplace_back(fields.size())[column] = printable((*texts)[line]);
            }
        }
    }
    writeTextTable(out, rows);
}

void writeListing(std::ostream& out, const Listing& listing, const Entry& holder) {
    const std::vector<Field> fields = fieldsOf(holder.result, listing.text);
    const std::vector<Entry> entries = fields.empty() ? std::vector<Entry>() : listing.entriesIn(holder);
    if (!listing.heading.empty()) {
        out << '\n' << listing.heading << '\n' << (entries.empty() ? "None found.\n" : "");
    }
    // A further table of one row says no more than the summary.
    if (entries.size() > (listing.isFurther ? 1 : 0)) {
        out << (listing.heading.empty() ? "\n" : "");
        writeRows(out, fields, entries);
    }
    for (const Field& field : listing.beside) {
        const Cell cell = field.of(holder);
        if (const auto* numbers = std::get_if<std::vector<std::int64_t>>(&cell);
            numbers != nullptr && !numbers->empty() && !field.caption.empty()) {
            out << fmt::format("\n{} {}.\n", field.caption, fmt::join(*numbers, ", "));
        }
    }
}

void writeResultText(std::ostream& out, const Series& series, const Result& result) {
    const Layout& layout = analysisNamed(result.recipe.analysis).layout;
    if (layout.listings.front().heading.empty()) {
        out << printable(result.summary);
    } else {
        out << printable(fmt::format("{}, \"{}\": {} rows", series.table().sourceName, series.name(), series.size()));
        if (std::ranges::count(layout.head, field::window.key, &Field::key) > 0) {
            out << ", window " << result.window << (result.approximate ? ", approximate" : "");
        }
    }
    out << '\n';
    layout.forEachListing({series, series, result},
                          [&](const Listing& listing, const Entry& holder) { writeListing(out, listing, holder); });
}

} // namespace

void Output::write(const Series& series, const Result& result, const ResultExportOptions& options) const {
    write([&](std::ostream& out) {
        wantsText() ? writeResultText(out, series, result) : writeResult(out, exportFormat(), series, result, options);
    });
}

} // namespace refrain::cli

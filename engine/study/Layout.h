// Which fields of a result go where. Every export, list and Python object follows it, and knows no analysis.
//
//     .layout = entries({field::value("jump", "Jump", "The step from one row to the next")}, {slope})
#pragma once

#include "engine/study/Fields.h"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace refrain {

/// One table of a result. It is left out wherever it has no fields.
struct Listing {
    std::string_view key = "entries";    ///< In JSON and Python, and of a further table in Result::tables.
    std::string_view sheet = "Findings"; ///< In a workbook.
    std::string_view heading = {};       ///< In a terminal. Without one, the table stands under the summary.
    bool isFurther = false;              ///< Its rows are a further table, and not the findings.
    std::string_view part = {};          ///< It lists the result of this one among Analysis::parts.

    std::vector<Field> values = {}; ///< What Finding::value is: the first of these that applies.
    std::vector<Field> csv = {};
    bool hasRowPerOccurrence = false; ///< In CSV.
    std::vector<Field> json = {};
    std::vector<Field> parts = {};  ///< Of Finding::parts, in JSON.
    std::vector<Field> beside = {}; ///< Of the whole result, after the table. A terminal shows those with a caption.
    std::vector<Field> text = {};
    std::vector<Field> window = {};            ///< In the desktop program's list.
    std::optional<Field> badge = std::nullopt; ///< There, before the third column: a text, or a switch's caption.
    std::vector<Field> subline = {};           ///< There and in a report, texts in a second line of each row.
    std::vector<Field> report = {}; ///< In a report, between the label and the shape. Empty for the usual ones.

    /// `whole` has no finding, and its result has the rows.
    [[nodiscard]] std::vector<Entry> entriesIn(const Entry& whole) const;
};

struct Layout {
    std::vector<Field> head;       ///< Of the whole result, at the start of its JSON.
    std::vector<Listing> listings; ///< The main one first.
    bool hasRoomForCurves = false; ///< In its JSON, when they are asked for.

    /// Calls `visit` with each listing whose rows `whole.result` holds, and the entry for the whole of its holder.
    template <typename Visit>
    void forEachListing(const Entry& whole, const Visit& visit) const {
        for (const Listing& listing : listings) {
            if (const Result* holder = listing.part.empty() ? &whole.result : whole.result.part(listing.part)) {
                if (!listing.isFurther || holder->tables.contains(listing.key)) {
                    visit(listing, Entry{whole.series, whole.other, *holder});
                }
            }
        }
    }
};

/// The usual layout: a label, a place, one of `values`, any `further` fields, a match and a detail. Without a value,
/// the desktop program lists the detail.
Layout entries(const std::vector<Field>& values = {}, const std::vector<Field>& further = {});

} // namespace refrain

#include "app/python/Bindings.h"
#include "engine/analyses/Analyses.h"

#include <cmath>
#include <span>
#include <variant>

namespace refrain::python {
namespace {

struct CellAsObject {
    nb::object operator()(std::monostate /*absent*/) const { return nb::none(); }
    nb::object operator()(double number) const { return std::isfinite(number) ? nb::cast(number) : nb::none(); }
    nb::object operator()(const auto& value) const { return nb::cast(value); }
    template <typename Element>
    nb::object operator()(const std::vector<Element>& elements) const {
        nb::list list;
        for (const Element& element : elements) {
            list.append((*this)(element));
        }
        return nb::borrow(list);
    }
};

nb::dict membersOf(const Entry& entry, std::span<const Field> fields, std::span<const Field> parts = {}) {
    nb::dict members;
    for (const Field& field : fields) {
        if (field.type == FieldType::Parts || field.isPerOccurrence) {
            nb::list list;
            for (const Entry& each : field.isPerOccurrence ? entry.occurrences() : entry.parts()) {
                list.append(field.isPerOccurrence ? std::visit(CellAsObject(), field.of(each))
                                                  : membersOf(each, parts));
            }
            members[nb::cast(field.key)] = list;
        } else if (const Cell cell = field.of(entry); !field.isOptional || cell != Cell()) {
            members[nb::cast(field.key)] = std::visit(CellAsObject(), cell);
        }
    }
    return members;
}

} // namespace

nb::dict resultAsDict(const Entry& whole, std::span<const std::string> laterNotices) {
    const Result& result = whole.result;
    const Layout& layout = analysisNamed(result.recipe.analysis).layout;
    nb::dict answer;
    nb::dict tables;
    for (const Listing& listing : layout.listings) {
        const std::vector<Field> fields = fieldsOf(result, listing.json);
        nb::list rows;
        for (const Entry& entry : listing.entriesIn(whole)) {
            rows.append(membersOf(entry, fields, listing.parts));
        }
        (listing.isFurther ? tables[nb::cast(listing.key)] : answer[nb::cast("findings")]) = rows;
    }
    nb::dict curves;
    for (const Curve& curve : result.curves) {
        curves[nb::cast(curve.name)] = arrayOf(std::vector(curve.values));
    }
    std::vector<std::string> notices(whole.series.table().notices.begin(), whole.series.table().notices.end());
    notices.insert(notices.end(), result.notices.begin(), result.notices.end());
    notices.insert(notices.end(), laterNotices.begin(), laterNotices.end());
    answer["tables"] = tables;
    answer["members"] = membersOf(whole, fieldsOf(result, layout.head));
    answer["summary"] = result.summary;
    answer["notices"] = notices;
    answer["curves"] = curves;
    if (const std::shared_ptr<const RowScores>& scores = result.scores) {
        nb::dict columns;
        for (std::size_t at = 0; at < scores->columns.size(); ++at) {
            columns[nb::cast(whole.series.table().label(result.channels[at]))] = arrayOf(scores->columns[at]);
        }
        answer["scores"] = arrayOf(scores->rows);
        answer["column_scores"] = columns;
        answer["threshold"] = scores->threshold;
    }
    return answer;
}

} // namespace refrain::python

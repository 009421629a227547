#include "engine/io/ReadText.h"

#include "engine/core/Errors.h"
#include "engine/io/OptionNames.h"
#include "engine/io/cells/Text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace refrain::io {
namespace {

/// A field that has given numbers must not turn into text because of a bad cell.
bool losesNumbers(const Rows& rows, const Layout& next) {
    return rows.fault && std::ranges::any_of(rows.fault->fields, [&](std::size_t field) {
               return field < next.fields.size() && next.fields[field].role == ColumnRole::Text &&
                      !std::ranges::all_of(rows.table.columns[field].values, [](double v) { return std::isnan(v); });
           });
}

[[noreturn]] void refuse(const Fault& fault) {
    throw InputError(fmt::format("Line {}{}", fault.line, fault.description));
}

} // namespace

void requireNumbers(const Sample& sample, const Layout& layout) {
    const auto isEmpty = [&](std::size_t offset) {
        return sample.wholeFile && sample.text.find_first_not_of(" \t\r\n", offset) == std::string::npos;
    };
    if (isEmpty(0)) {
        throw InputError("The file is empty: it has no data. Check that the export or download finished.");
    }
    if (isEmpty(layout.dataOffset)) {
        throw InputError(fmt::format("The file has no data rows below line {}. Check that the export finished, and "
                                     "the lines to skip.",
                                     layout.dataLine - 1));
    }
    if (std::ranges::count(layout.fields, ColumnRole::Numeric, &Field::role) == 0) {
        const std::string_view data = std::string_view(sample.text).substr(layout.dataOffset);
        const std::string_view separator = nameOf(separatorNames, layout.separator);
        throw InputError(
            fmt::format("The file has no numeric column to analyse: line {} is {}, and the separator is {}. "
                        "Open a file with a column of numbers, or set the separator or the "
                        "spellings of a missing value.",
                        layout.dataLine, excerpt(data.substr(0, data.find_first_of("\r\n"))),
                        separator.empty() ? std::string_view(&layout.separator, 1) : separator));
    }
}

ImportResult readText(const DataSource& source, const ImportOptions& options, const MemoryBudget& budget,
                      const FractionCallback& onFraction, const std::stop_token& stop) {
    Sample sample = readSample(source, options);
    Detection detection = detect(sample, options);
    requireNumbers(sample, detection.layout);
    const auto read = [&](const Detection& guess) {
        return readRows(source, guess, options, budget, onFraction, stop);
    };

    // Each further pass must get further than the one before, and each field can hold only a few surprises.
    Rows rows = read(detection);
    for (std::size_t passes = 4 + detection.layout.fields.size(); passes > 0; --passes) {
        const bool newRows = rows.fault && rows.fault->line > detection.lastLine;
        if (!newRows && rows.dateChanges.empty()) {
            break;
        }
        sample.laterRows += newRows ? rows.fault->nextRows : "";
        sample.dateChanges = std::move(rows.dateChanges);
        Detection next = detect(sample, options);
        if (next.layout == detection.layout) {
            detection = std::move(next); // Its questions are those that the whole file leaves open.
            break;
        }
        if (next.layout.dataOffset != detection.layout.dataOffset || losesNumbers(rows, next.layout)) {
            break;
        }
        const std::optional<Fault> fault = std::move(rows.fault);
        const bool failed = rows.failed;
        rows = {};
        rows = read(next);
        if (rows.fault &&
            (!fault || rows.fault->line < fault->line || (rows.fault->line == fault->line && rows.failed))) {
            if (failed) {
                refuse(*fault);
            }
            rows = {};
            rows = read(detection);
            break;
        }
        detection = std::move(next);
    }
    if (rows.failed) {
        refuse(*rows.fault);
    }
    ImportResult result{std::move(rows.table), {detectedOptions(detection, options), detection.remarks.questions, {}}};
    std::vector<std::string>& notices = result.table.notices;
    notices.insert(notices.begin(), detection.remarks.notices.begin(), detection.remarks.notices.end());
    return result;
}

} // namespace refrain::io

// A column computed from the others, by muParser.
#include "engine/core/Errors.h"
#include "engine/io/cells/Text.h"
#include "engine/prepare/Steps.h"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace refrain::steps {
namespace {

/// "name = expression" or the expression alone, which is then its own name.
std::pair<std::string_view, std::string_view> nameAndExpression(std::string_view text) {
    const std::size_t sign = text.find_first_of("=[<>!");
    if (sign == std::string_view::npos || text[sign] != '=' || text.substr(sign).starts_with("==")) {
        return {text, text};
    }
    return {io::trimmed(text.substr(0, sign)), io::trimmed(text.substr(sign + 1))};
}

/// Gives each [bracketed] column a name that the parser can take.
std::string withPlainNames(std::string_view expression, const Table& table,
                           std::map<std::string, std::size_t>& columns) {
    std::string plain;
    while (expression.find('[') != std::string_view::npos) {
        const std::size_t open = expression.find('[');
        std::size_t close = open + 1;
        for (int depth = 1; close < expression.size(); ++close) { // A name may hold a unit in brackets.
            if (depth += expression[close] == '[' ? 1 : (expression[close] == ']' ? -1 : 0); depth == 0) {
                break;
            }
        }
        if (close == expression.size()) {
            throw InputError("A bracket opens and is not closed.");
        }
        const std::size_t column = table.findColumn(expression.substr(open + 1, close - open - 1));
        const std::string name = fmt::format("_column{}", column);
        columns[name] = column;
        plain.append(expression.substr(0, open)).append(' ' + name + ' ');
        expression.remove_prefix(close + 1);
    }
    return plain.append(expression);
}

std::vector<double> evaluated(std::string_view expression, const Table& table) {
    std::map<std::string, std::size_t> columns;
    mu::Parser parser;
    parser.SetExpr(withPlainNames(expression, table, columns));
    const mu::varmap_type used = parser.GetUsedVar();
    std::vector<double> cells(used.size());
    std::vector<const std::vector<double>*> inputs;
    for (const auto& [name, unset] : used) {
        parser.DefineVar(name, &cells[inputs.size()]);
        inputs.push_back(&table.columns[columns.contains(name) ? columns.at(name) : table.findColumn(name)].values);
    }
    std::vector<double> values(table.rows);
    for (std::size_t row = 0; row < values.size(); ++row) {
        std::ranges::transform(inputs, cells.begin(), [&](const auto* input) { return (*input)[row]; });
        // A comparison would turn a missing value into 0 or 1.
        const bool isKnown = std::ranges::none_of(cells, [](double cell) { return std::isnan(cell); });
        const double value = parser.Eval();
        values[row] = isKnown && std::isfinite(value) ? value : std::nan("");
    }
    if (parser.GetNumResults() > 1) {
        throw InputError("It has a comma outside a function. Write decimals with a point.");
    }
    return values;
}

} // namespace

void addFormula(Table& table, std::string_view argument) {
    const auto [name, expression] = nameAndExpression(argument);
    Column made{std::string(name), ColumnRole::Numeric, {}};
    try {
        made.values = evaluated(expression, table);
    } catch (const mu::Parser::exception_type& error) {
        throw InputError(fmt::format("The formula cannot be read: {}", error.GetMsg()));
    }
    const auto same = std::ranges::find_if(
        table.columns, [&](const Column& each) { return each.role == ColumnRole::Numeric && each.name == made.name; });
    table.defaultColumn = same - table.columns.begin();
    (same != table.columns.end() ? *same : table.columns.emplace_back()) = std::move(made);
}

} // namespace refrain::steps

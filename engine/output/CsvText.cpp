#include "engine/output/CsvText.h"

namespace refrain {
namespace {

constexpr std::string_view formulaStarts = "=+-@";

/// A spreadsheet that expects another separator ignores our quotes and starts a new cell after any of these.
constexpr std::string_view cellBreaks = ",;\t\r\n";

bool isAnyOf(char character, std::string_view characters) {
    return characters.find(character) != std::string_view::npos;
}

} // namespace

std::string csvTextCell(std::string_view text) {
    std::string cell;
    bool needsQuotes = false;
    bool atCellStart = true;
    for (const char character : text) {
        if (atCellStart && (isAnyOf(character, formulaStarts) || (cell.empty() && isAnyOf(character, "\t\r")))) {
            cell += '\'';
        }
        if (character == '"') {
            cell += '"';
        }
        cell += character;
        const bool isBreak = isAnyOf(character, cellBreaks);
        needsQuotes = needsQuotes || isBreak || character == '"';
        atCellStart = isBreak || (atCellStart && isAnyOf(character, " \""));
    }
    return needsQuotes ? '"' + cell + '"' : cell;
}

} // namespace refrain

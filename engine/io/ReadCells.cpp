#include "engine/io/ReadCells.h"

#include "engine/io/bytes/TextStream.h"
#include "engine/io/cells/Records.h"
#include "engine/io/detect/Detect.h"
#include "engine/io/formats/Content.h"

#include <algorithm>
#include <iterator>

namespace refrain::io {

std::vector<TextLine> readCells(const DataSource& source) {
    const Content content = contentOf(source, checkedOptions({}), false, {});
    const Sample sample = readSample(content.source, content.options);
    const auto stream = openText(content.source, sample.encodingName, sample.wrappedRows, content.options.limits);
    std::string text;
    while (stream->append(text, content.options.chunkBytes)) {
    }
    std::vector<TextLine> lines;
    if (!sample.columns.empty()) {
        std::ranges::transform(sample.columns, std::back_inserter(lines.emplace_back().cells), &Column::name);
    }
    RecordScanner scanner(std::string_view(text).substr(sample.offset),
                          detect(sample, content.options).layout.separator, sample.line);
    for (Record record; scanner.next(record);) {
        if (record.filledWidth() > 0) {
            TextLine& line = lines.emplace_back(TextLine{record.line, {}});
            std::ranges::transform(record.fields, std::back_inserter(line.cells), fieldText);
        }
    }
    return lines;
}

} // namespace refrain::io

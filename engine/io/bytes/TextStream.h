// Turns a source's bytes into UTF-8.
#pragma once

#include "engine/io/bytes/ByteStream.h"

#include <memory>
#include <string_view>

namespace refrain::io {

/// From the first bytes of a file. Throws InputError for formats that are not delimited text.
Encoding detectEncoding(std::string_view start);

/// The source as UTF-8, without a byte-order mark. For `wrappedRows`, see WrappedRows.h.
std::unique_ptr<ByteStream> openText(const DataSource& source, Encoding encoding, bool wrappedRows,
                                     const ImportLimits& limits);

} // namespace refrain::io

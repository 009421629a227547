#include "engine/io/bytes/TextStream.h"

#include "engine/core/Errors.h"
#include "engine/io/bytes/WrappedRows.h"
#include "engine/io/cells/Text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace refrain::io {
namespace {

using namespace std::string_view_literals;

class DecodedStream final : public ByteStream {
public:
    DecodedStream(std::unique_ptr<ByteStream> bytes, Encoding encoding)
        : m_bytes(std::move(bytes)), m_encoding(encoding) {
        decodeBlock();
        m_taken = m_text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
    }

    std::size_t read(char* into, std::size_t size) override {
        std::size_t got = 0;
        while (true) {
            const std::size_t copied = m_text.copy(into + got, size - got, m_taken);
            m_taken += copied;
            got += copied;
            if (got == size || !m_more) {
                return got;
            }
            if (m_encoding == Encoding::Utf8) {
                return got + m_bytes->read(into + got, size - got);
            }
            decodeBlock();
        }
    }

    [[nodiscard]] double fraction() const override { return m_bytes->fraction(); }

private:
    void decodeBlock() {
        std::string block;
        m_more = m_bytes->append(block, std::size_t{1} << 14);
        m_taken = 0;
        if (m_encoding == Encoding::Utf8) {
            m_text = std::move(block);
        } else if (m_encoding == Encoding::Windows1252) {
            m_text = fromWindows1252(block);
        } else {
            decodeUtf16(block);
        }
    }

    void decodeUtf16(std::string_view block) {
        constexpr char32_t replacement = 0xFFFD;
        const std::size_t high = m_encoding == Encoding::Utf16Le ? 1 : 0;
        m_text.clear();
        for (std::size_t i = 0; i + 1 < block.size(); i += 2) {
            const auto unit = static_cast<char32_t>(static_cast<unsigned char>(block[i + high]) << 8 |
                                                    static_cast<unsigned char>(block[i + 1 - high]));
            const char32_t lead = std::exchange(m_leadSurrogate, 0);
            const bool trails = (unit & 0xFC00) == 0xDC00;
            if (lead != 0 && !trails) {
                appendUtf8(m_text, replacement);
            }
            if (trails) {
                appendUtf8(m_text, lead != 0 ? 0x10000 + ((lead & 0x3FF) << 10) + (unit & 0x3FF) : replacement);
            } else if ((unit & 0xFC00) == 0xD800) {
                m_leadSurrogate = unit;
            } else {
                appendUtf8(m_text, unit);
            }
        }
    }

    std::unique_ptr<ByteStream> m_bytes;
    Encoding m_encoding;
    std::string m_text;
    std::size_t m_taken = 0;
    char32_t m_leadSurrogate = 0;
    bool m_more = true;
};

void refuseOtherFormats(std::string_view start) {
    struct Format {
        std::string_view magic;
        const char* name;
    };
    static constexpr std::array<Format, 17> formats{{
        {"PK\x03\x04", "a ZIP archive or a spreadsheet workbook"},
        {"\xD0\xCF\x11\xE0", "an Excel workbook"},
        {"PAR1\x15", "a Parquet file"},
        {"\x89HDF", "an HDF5 file"},
        {"%PDF-", "a PDF document"},
        {"MATLAB 5", "a MATLAB file"},
        {"BZh91AY", "a bzip2 archive"},
        {"\xFD\x37zXZ", "an xz archive"},
        {"\x28\xB5\x2F\xFD", "a Zstandard archive"},
        {"\xFF\xFE\0\0"sv, "UTF-32 text"},
        {"\0\0\xFE\xFF"sv, "UTF-32 text"},
        {"<?xml", "XML"},
        {"<!DOCTYPE", "a web page"},
        {"<html", "a web page"},
        {"{\"", "JSON"},
        {"[{", "JSON"},
        {"[[", "JSON"},
    }};
    for (const Format& format : formats) {
        if (start.starts_with(format.magic)) {
            throw InputError(fmt::format("The file is {}, which Refrain does not read. Unpack it, or save the table "
                                         "as CSV in UTF-8.",
                                         format.name));
        }
    }
}

} // namespace

Encoding detectEncoding(std::string_view start) {
    refuseOtherFormats(start);
    if (start.starts_with("\xFF\xFE")) {
        return Encoding::Utf16Le;
    }
    if (start.starts_with("\xFE\xFF")) {
        return Encoding::Utf16Be;
    }
    // A logger that lost power leaves zeros at the end; they say nothing about the text.
    const std::string_view text = start.substr(0, start.find_last_not_of('\0') + 1);
    std::array<std::size_t, 2> zeros{};
    std::size_t controls = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        zeros[i % 2] += byte == 0 ? 1 : 0;
        controls += byte < '\t' || (byte > '\r' && byte < 0x1A) ? 1 : 0;
    }
    if (zeros[1] > text.size() / 4 && zeros[0] <= zeros[1] / 16) {
        return Encoding::Utf16Le;
    }
    if (zeros[0] > text.size() / 4 && zeros[1] <= zeros[0] / 16) {
        return Encoding::Utf16Be;
    }
    if (controls > text.size() / 20 || (text.empty() && !start.empty())) {
        throw InputError("The file is binary, not text. Save the table as CSV, or as a NumPy .npy array.");
    }
    // The last line may stop inside a character.
    const bool utf8 = text.starts_with(byteOrderMark) || isUtf8(text.substr(0, text.find_last_of("\r\n")));
    return utf8 ? Encoding::Utf8 : Encoding::Windows1252;
}

std::unique_ptr<ByteStream> openText(const DataSource& source, Encoding encoding, bool wrappedRows,
                                     const ImportLimits& limits) {
    std::unique_ptr<ByteStream> text = std::make_unique<DecodedStream>(openBytes(source, limits), encoding);
    return wrappedRows ? unwrapRows(std::move(text)) : std::move(text);
}

} // namespace refrain::io

#include "engine/core/Errors.h"
#include "engine/core/Paths.h"
#include "engine/project/ProjectFields.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <zlib.h>

#include <bit>
#include <fstream>

namespace refrain {
namespace {

static_assert(std::endian::native == std::endian::little, "Projects are stored little-endian.");

using Document = nlohmann::json;
namespace fs = std::filesystem;

constexpr std::string_view projectMagic = "RFRNPROJ";

template <typename Value>
concept Bytes = std::same_as<Value, std::vector<double>> || std::same_as<Value, std::vector<std::int64_t>> ||
                std::same_as<Value, std::string>;

template <typename Value>
concept Nullable = requires(Value value) {
    value.reset();
    *value;
};

template <typename Value>
concept Scalar = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

/// No stored enumeration may exceed this, since some are used as indices.
template <typename Enum>
constexpr int lastValueOf() {
    if constexpr (std::same_as<Enum, QuestionKind>) {
        return static_cast<int>(questionNames.size()) - 1;
    } else if constexpr (std::same_as<Enum, ProfileKind>) {
        return static_cast<int>(kernels::allProfileKinds.size()) - 1;
    } else if constexpr (std::same_as<Enum, TimeFormat>) {
        return static_cast<int>(timeFormatNames.size()) - 1;
    } else {
        return std::same_as<Enum, PlanSource> ? 4 : 3;
    }
}

[[noreturn]] void refuseDamagedProject() {
    throw InputError("The project is damaged or cut short. Use another copy.");
}

std::string portableText(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

template <typename Value>
Document encode(const Value& value) {
    if constexpr (Scalar<Value>) {
        return value;
    } else if constexpr (Bytes<Value>) {
        const auto* first = reinterpret_cast<const std::uint8_t*>(value.data());
        return Document::binary({first, first + std::span(value).size_bytes()});
    } else if constexpr (std::same_as<Value, fs::path>) {
        return encode(portableText(value));
    } else if constexpr (Nullable<Value>) {
        return value ? encode(*value) : Document();
    } else if constexpr (std::ranges::range<Value>) {
        Document list = Document::array();
        for (const auto& element : value) {
            list.push_back(encode(element));
        }
        return list;
    } else {
        Document object = Document::object();
        const auto field = [&](const char* name, const auto& member) { object[name] = encode(member); };
        stored::fields(value, field);
        return object;
    }
}

template <typename Value>
void decode(const Document& document, Value& value) {
    if constexpr (Scalar<Value>) {
        if constexpr (std::is_enum_v<Value>) {
            if (document.get<int>() < 0 || document.get<int>() > lastValueOf<Value>()) {
                refuseDamagedProject();
            }
        }
        value = document.get<Value>();
    } else if constexpr (Bytes<Value>) {
        const Document::binary_t& bytes = document.get_binary();
        value.resize(bytes.size() / sizeof value[0]);
        std::copy_n(bytes.data(), std::span(value).size_bytes(), reinterpret_cast<std::uint8_t*>(value.data()));
    } else if constexpr (std::same_as<Value, fs::path>) {
        value = std::u8string(document.get_binary().begin(), document.get_binary().end());
    } else if constexpr (Nullable<Value>) {
        value.reset();
        if (!document.is_null()) {
            std::remove_cvref_t<decltype(*value)> content{};
            decode(document, content);
            if constexpr (requires { value.use_count(); }) {
                value = std::make_shared<decltype(content)>(std::move(content));
            } else {
                value = std::move(content);
            }
        }
    } else if constexpr (std::ranges::range<Value>) {
        for (const Document& element : document) {
            decode(element, value.emplace_back());
        }
    } else {
        const auto field = [&](const char* name, auto& member) {
            if (const auto found = document.find(name); found != document.end()) {
                decode(*found, member);
            }
        };
        stored::fields(value, field);
    }
}

std::uint32_t bodyChecksum(const std::vector<std::uint8_t>& body) {
    return static_cast<std::uint32_t>(crc32_z(0, body.data(), body.size()));
}

void locate(ProjectSource& source, const fs::path& oldFolder, const fs::path& folder,
            std::vector<std::string>* notices) {
    if (source.path.empty()) {
        return;
    }
    const fs::path travelled = (folder / source.path.lexically_relative(oldFolder)).lexically_normal();
    for (const fs::path& place : {source.path, travelled, folder / source.path.filename()}) {
        if (std::error_code ignored; fs::is_regular_file(place, ignored)) {
            if (place != source.path && notices != nullptr) {
                notices->push_back(fmt::format("The project's data has moved, and was found at {}.", utf8Of(place)));
            }
            source.path = place;
            return;
        }
    }
}

fs::path folderOf(const fs::path& file) {
    return fs::absolute(file).lexically_normal().parent_path();
}

bool skipMagic(std::istream& in) {
    std::string magic(projectMagic.size(), '\0');
    return in.read(magic.data(), std::ssize(magic)) && magic == projectMagic;
}

} // namespace

void writeProject(std::ostream& out, const Project& project, const fs::path& path) {
    Document document = encode(project);
    document["folder"] = encode(folderOf(path));
    const std::vector<std::uint8_t> body = Document::to_cbor(document);
    const std::array header{projectFormatVersion, bodyChecksum(body)};
    out << projectMagic;
    out.write(reinterpret_cast<const char*>(header.data()), sizeof header);
    out.write(reinterpret_cast<const char*>(body.data()), std::ssize(body));
}

Project readProject(const fs::path& path, std::vector<std::string>* notices) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw InputError(
            fmt::format("The project \"{}\" cannot be read. Check its name and its permissions.", utf8Of(path)));
    }
    std::array<std::uint32_t, 2> header{};
    if (!skipMagic(file)) {
        throw InputError(fmt::format("\"{}\" is not a Refrain project.", utf8Of(path)));
    }
    if (!file.read(reinterpret_cast<char*>(header.data()), sizeof header)) {
        refuseDamagedProject();
    }
    if (header[0] > projectFormatVersion) {
        throw InputError(fmt::format("The project has format {}, and this Refrain reads up to {}. Use a later Refrain.",
                                     header[0], projectFormatVersion));
    }
    std::vector<std::uint8_t> body(fs::file_size(path) - projectMagic.size() - sizeof header);
    if (!file.read(reinterpret_cast<char*>(body.data()), std::ssize(body)) || bodyChecksum(body) != header[1]) {
        refuseDamagedProject();
    }
    Project project;
    fs::path oldFolder;
    try {
        const Document document = Document::from_cbor(body);
        decode(document, project);
        decode(document.at("folder"), oldFolder);
    } catch (const Document::exception&) {
        refuseDamagedProject();
    }
    std::erase(project.answers, nullptr);
    locate(project.source, oldFolder, folderOf(path), notices);
    if (project.reference) {
        locate(*project.reference, oldFolder, folderOf(path), notices);
    }
    return project;
}

} // namespace refrain

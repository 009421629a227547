// Turns values into a CBOR document and back, through their lists of fields.
#pragma once

#include "engine/io/OptionNames.h"
#include "engine/project/ValueFields.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <map>
#include <variant>

namespace refrain::stored {

using Document = nlohmann::json;

[[noreturn]] void refuseDamagedProject();

template <typename Value>
concept Bytes = std::same_as<Value, std::vector<double>> || std::same_as<Value, std::vector<std::int64_t>> ||
                std::same_as<Value, std::vector<float>> || std::same_as<Value, std::string>;

template <typename Value>
concept Nullable = requires(Value value) {
    value.reset();
    *value;
};

template <typename Value>
concept Scalar = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <typename Value>
concept Alternatives = requires(Value value) { value.valueless_by_exception(); };

template <typename Value>
concept Named = requires { typename Value::mapped_type; };

/// No stored enumeration may exceed this, since some are used as indices.
template <typename Enum>
inline constexpr int lastValue = 3;
template <>
inline constexpr int lastValue<ProfileKind> = static_cast<int>(kernels::allProfileKinds.size()) - 1;
template <>
inline constexpr int lastValue<kernels::Family> = static_cast<int>(kernels::Family::Index);
template <>
inline constexpr int lastValue<TimeFormat> = static_cast<int>(timeFormatNames.size()) - 1;
template <>
inline constexpr int lastValue<PlanSource> = static_cast<int>(PlanSource::Default);

template <typename Value>
Document encode(const Value& value);

template <typename Value>
void decode(const Document& document, Value& value);

// Being of this namespace, these two let fields() be found for types whose lists are declared later.
struct FieldWriter {
    Document& object;

    void operator()(const char* name, const auto& member) const { object[name] = encode(member); }
    /// Most texts of most events are empty, which is also every text's default.
    void operator()(const char* name, const std::string& text) const {
        if (!text.empty()) {
            object[name] = encode(text);
        }
    }
};

struct FieldReader {
    const Document& object;

    void operator()(const char* name, auto& member) const {
        if (const auto found = object.find(name); found != object.end()) {
            decode(*found, member);
        }
    }
};

template <typename Value>
Document encode(const Value& value) {
    if constexpr (Scalar<Value>) {
        return value;
    } else if constexpr (Bytes<Value>) {
        const auto* first = reinterpret_cast<const std::uint8_t*>(value.data());
        return Document::binary({first, first + std::span(value).size_bytes()});
    } else if constexpr (std::same_as<Value, std::filesystem::path>) {
        const std::u8string text = value.generic_u8string();
        return encode(std::string(text.begin(), text.end()));
    } else if constexpr (Nullable<Value>) {
        return value ? encode(*value) : Document();
    } else if constexpr (Alternatives<Value>) {
        return Document::array({value.index(), std::visit([](const auto& held) { return encode(held); }, value)});
    } else if constexpr (Named<Value>) {
        Document object = Document::object();
        for (const auto& [name, member] : value) {
            object[name] = encode(member);
        }
        return object;
    } else if constexpr (std::ranges::range<Value>) {
        Document list = Document::array();
        for (const auto& element : value) {
            list.push_back(encode(element));
        }
        return list;
    } else {
        Document object = Document::object();
        const FieldWriter field{object};
        fields(value, field);
        return object;
    }
}

template <std::size_t Index = 0, typename Value>
void decodeAlternative(std::size_t index, const Document& document, Value& value) {
    if constexpr (Index == std::variant_size_v<Value>) {
        refuseDamagedProject();
    } else if (index == Index) {
        decode(document, value.template emplace<Index>());
    } else {
        decodeAlternative<Index + 1>(index, document, value);
    }
}

template <typename Value>
void decode(const Document& document, Value& value) {
    if constexpr (Scalar<Value>) {
        if constexpr (std::is_enum_v<Value>) {
            if (document.get<int>() < 0 || document.get<int>() > lastValue<Value>) {
                refuseDamagedProject();
            }
        }
        value = document.get<Value>();
    } else if constexpr (Bytes<Value>) {
        const Document::binary_t& bytes = document.get_binary();
        value.resize(bytes.size() / sizeof value[0]);
        std::copy_n(bytes.data(), std::span(value).size_bytes(), reinterpret_cast<std::uint8_t*>(value.data()));
    } else if constexpr (std::same_as<Value, std::filesystem::path>) {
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
    } else if constexpr (Alternatives<Value>) {
        decodeAlternative(document.at(0).get<std::size_t>(), document.at(1), value);
    } else if constexpr (Named<Value>) {
        value.clear();
        for (const auto& member : document.items()) {
            decode(member.value(), value[member.key()]);
        }
    } else if constexpr (std::ranges::range<Value>) {
        for (const Document& element : document) {
            decode(element, value.emplace_back());
        }
    } else {
        const FieldReader field{document};
        fields(value, field);
    }
}

/// Throws InputError when the document does not have the value's shape.
template <typename Value>
Value decoded(const Document& document) {
    Value value{};
    try {
        decode(document, value);
    } catch (const Document::exception&) {
        refuseDamagedProject();
    }
    return value;
}

} // namespace refrain::stored

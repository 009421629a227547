#include "engine/io/formats/JsonRecords.h"

#include "engine/io/cells/Text.h"

#include <algorithm>

namespace refrain::io {
namespace {

using Json = rapidjson::Value;

constexpr int mostJsonDepth = 12;
constexpr rapidjson::SizeType longestListInRecord = 64;
constexpr std::size_t mostJsonTables = 200;

std::string_view textOf(const Json& value) {
    return value.IsString() ? std::string_view(value.GetString(), value.GetStringLength())
           : value.IsBool() ? (value.GetBool() ? "true" : "false")
                            : "";
}

std::string within(const std::string& outer, std::string_view inner) {
    return outer + (outer.empty() ? "" : ".") + std::string(inner);
}

bool isKeyedByRow(const Json& value) {
    return value.IsObject() && value.MemberCount() > 1 &&
           std::all_of(value.MemberBegin(), value.MemberEnd(),
                       [](const auto& member) { return isDigit(member.name.GetString()[0]); });
}

bool isPlain(const Json& value) {
    return !value.IsArray() && !value.IsObject();
}

/// A list of plain values, or an object of them by row. Otherwise 0.
std::size_t lengthAsColumn(const Json& value) {
    if (value.IsArray()) {
        return std::all_of(value.Begin(), value.End(), isPlain) ? value.Size() : 0;
    }
    return isKeyedByRow(value) && isPlain(value.MemberBegin()->value) ? value.MemberCount() : 0;
}

const Json* listNamed(const Json* object, std::string_view names, std::size_t length) {
    for (std::size_t at = 0; object != nullptr && at < object->MemberCount(); ++at) {
        const auto& member = object->MemberBegin()[static_cast<std::ptrdiff_t>(at)];
        if (isListed(textOf(member.name), names) && member.value.IsArray() && lengthAsColumn(member.value) == length) {
            return &member.value;
        }
    }
    return nullptr;
}

/// Rows that are lists may have their names and labels beside them, as pandas writes with orient="split".
JsonTable ofList(const Json& list, const Json* parent, const std::string& path) {
    const Json* names =
        list[0].IsArray() ? listNamed(parent, " columns fields column_names header ", list[0].Size()) : nullptr;
    const Json* index = listNamed(parent, " index ", list.Size());
    return {path, list.Size(), [&list, names, index](std::size_t row, JsonRecord& record) {
                const auto at = static_cast<rapidjson::SizeType>(row);
                if (index != nullptr) {
                    record.emplace_back("", textOf((*index)[at]));
                }
                if (names == nullptr || !list[at].IsArray() || list[at].Size() != names->Size()) {
                    flatten(list[at], "", record);
                    return;
                }
                for (rapidjson::SizeType cell = 0; cell < names->Size(); ++cell) {
                    flatten(list[at][cell], std::string(textOf((*names)[cell])), record, 1);
                }
            }};
}

JsonTable ofKeyedRows(const Json& object, const std::string& path) {
    return {path, object.MemberCount(), [&object](std::size_t row, JsonRecord& record) {
                const auto& member = object.MemberBegin()[static_cast<std::ptrdiff_t>(row)];
                record.emplace_back("", textOf(member.name));
                flatten(member.value, isPlain(member.value) ? "value" : "", record);
            }};
}

bool haveSameKeys(const Json& a, const Json& b) {
    return a.IsObject() == b.IsObject() &&
           (a.IsArray() || std::equal(a.MemberBegin(), a.MemberEnd(), b.MemberBegin(),
                                      [](const auto& x, const auto& y) { return x.name == y.name; }));
}

JsonTable ofColumns(std::vector<const Json::Member*> columns, std::size_t rows, const std::string& path) {
    return {path, rows, [columns = std::move(columns)](std::size_t row, JsonRecord& record) {
                const auto at = static_cast<std::ptrdiff_t>(row);
                if (const Json& first = columns.front()->value; first.IsObject()) {
                    record.emplace_back("", textOf(first.MemberBegin()[at].name));
                }
                for (const Json::Member* column : columns) {
                    const Json& cells = column->value;
                    record.emplace_back(textOf(column->name),
                                        textOf(cells.IsArray() ? cells.Begin()[at] : cells.MemberBegin()[at].value));
                }
            }};
}

void findTables(const Json& value, const Json* parent, const std::string& path, int depth,
                std::vector<JsonTable>& tables) {
    if (isPlain(value) || depth > mostJsonDepth || tables.size() >= mostJsonTables) {
        return;
    }
    if (value.IsArray()) {
        if (!value.Empty()) {
            tables.push_back(ofList(value, parent, path));
        }
        // A short list may only wrap the series, one in each element.
        for (rapidjson::SizeType at = 0; at < value.Size() && value.Size() <= longestListInRecord; ++at) {
            if (value[at].IsObject() && !value[at].ObjectEmpty()) {
                findTables(value[at], nullptr, within(path, std::to_string(at)), depth + 1, tables);
            }
        }
        return;
    }
    const auto members = std::span(&*value.MemberBegin(), value.MemberCount());
    if (isKeyedByRow(value) && std::ranges::all_of(members, [&](const Json::Member& member) {
            return lengthAsColumn(member.value) < members.size() && !isKeyedByRow(member.value);
        })) {
        tables.push_back(ofKeyedRows(value, path));
        return;
    }
    const Json& longest = std::ranges::max_element(members, {}, [](const Json::Member& member) {
                              return lengthAsColumn(member.value);
                          })->value;
    const std::size_t rows = lengthAsColumn(longest);
    std::vector<const Json::Member*> columns;
    for (const Json::Member& member : members) {
        if (rows > 1 && lengthAsColumn(member.value) == rows && haveSameKeys(member.value, longest)) {
            columns.push_back(&member);
        } else if (!member.value.IsObject() || !member.value.ObjectEmpty()) {
            findTables(member.value, &value, within(path, textOf(member.name)), depth + 1, tables);
        }
    }
    if (!columns.empty()) {
        tables.push_back(ofColumns(std::move(columns), rows, path));
    }
}

} // namespace

void flatten(const Json& value, const std::string& name, JsonRecord& record, int depth) {
    if (isPlain(value)) {
        record.emplace_back(name, textOf(value));
    } else if (value.IsObject() && depth < mostJsonDepth) {
        for (const auto& member : value.GetObject()) {
            flatten(member.value, within(name, textOf(member.name)), record, depth + 1);
        }
    } else if (value.IsArray() && depth < mostJsonDepth && (depth == 0 || value.Size() <= longestListInRecord)) {
        for (rapidjson::SizeType at = 0; at < value.Size(); ++at) {
            flatten(value[at], within(name, std::to_string(at)), record, depth + 1);
        }
    }
}

std::vector<JsonTable> tablesIn(const Json& document) {
    std::vector<JsonTable> tables;
    if (!document.IsObject() || !document.ObjectEmpty()) {
        findTables(document, nullptr, "", 0, tables);
    }
    return tables;
}

} // namespace refrain::io

#include "engine/table/json.hpp"

#include <nlohmann/json.hpp>

namespace stakes {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Value& value) {
    if (value.empty()) return nullptr;
    if (value.type() == Type::text) return value.text();
    return value.type() == Type::integer ? Json(value.whole()) : Json(value.number());
}

std::string dumped(const Json& json, JsonLayout layout) {
    return json.dump(layout == JsonLayout::indented ? 2 : -1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string to_json(const JsonFields& fields, JsonLayout layout) {
    Json document = Json::object();
    for (const auto& [pointer, value] : fields) document[Json::json_pointer(pointer)] = json_of(value);
    return dumped(document, layout) + '\n';
}

// A row at a time, since a document of the whole table would take many times the table's memory.
std::string to_json(const Table& table) {
    Json object = Json::object();
    for (const Column& column : table.columns) object[column.name] = nullptr;
    std::vector<Json*> cells;
    for (const Column& column : table.columns) cells.push_back(&object[column.name]);
    std::string lines = "[";
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (std::size_t at = 0; at < cells.size(); ++at) *cells[at] = json_of(table.columns[at].value(row));
        lines += row == 0 ? "\n  " : ",\n  ";
        lines += dumped(object, JsonLayout::one_line);
    }
    return lines + "\n]\n";
}

std::string to_json(const Message& message) {
    return to_json({{"/kind", name_of(message.kind)}, {"/text", message.text}}, JsonLayout::one_line);
}

std::optional<Message> message_from_json(std::string_view line) {
    Json json = Json::parse(line, nullptr, false);
    if (!json.is_object() || !json["kind"].is_string() || !json["text"].is_string()) return {};
    const auto kind = named<Message::Kind>(json["kind"].get<std::string>());
    return Message{kind.value_or(Message::Kind::news), json["text"].get<std::string>()};
}

}  // namespace stakes

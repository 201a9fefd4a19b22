#pragma once

#include "engine/core/message.hpp"
#include "engine/table/table.hpp"

namespace stakes {

// Values by their JSON pointer, such as /GeneratedBy/0/Name; a last /- appends to an array.
// Objects keep the order of their keys.
using JsonFields = std::vector<std::pair<std::string, Value>>;

enum class JsonLayout { one_line, indented };

// Each ends with a line break.
std::string to_json(const JsonFields& fields, JsonLayout layout);
std::string to_json(const Table& table);  // an array, with an object on each line
std::string to_json(const Message& message);

// Empty if the line is anything else.
std::optional<Message> message_from_json(std::string_view line);

}  // namespace stakes

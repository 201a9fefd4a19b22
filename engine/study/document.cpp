#include "engine/study/document.hpp"

#include <glib.h>

#include <algorithm>

#include "engine/core/strings.hpp"
#include "engine/study/toml_document.hpp"

namespace stakes {
namespace {

Spot spot_of(const toml::source_position& position) {
    return {std::max(1, static_cast<int>(position.line)), std::max(1, static_cast<int>(position.column))};
}

// toml++ says where a text's quotes are, but not its lines. From a line that was written with an escape on, they take
// the place of the last one found.
std::vector<Spot> locate_lines(const std::string& text, const toml::source_region& region, const Names& file) {
    std::vector<Spot> spots;
    Spot last = spot_of(region.begin);
    const int end = std::min(spot_of(region.end).line, static_cast<int>(file.size()));
    int number = last.line;
    std::size_t from = 0;
    if (number <= end) {
        const char* raw = file[number - 1].c_str();
        from = g_utf8_offset_to_pointer(raw, std::min<long>(last.column, g_utf8_strlen(raw, -1))) - raw;
    }
    for (const std::string& line : split(text, '\n')) {
        for (; number <= end; ++number, from = 0) {
            const std::size_t found = file[number - 1].find(line, from);
            if (found == std::string::npos) continue;
            last = {number, 1 + static_cast<int>(g_utf8_strlen(file[number - 1].c_str(), static_cast<gssize>(found)))};
            from = found + line.size();
            break;
        }
        spots.push_back(last);
    }
    return spots;
}

DocumentNode plain_node(const toml::node& node, const Names& file) {
    using Kind = DocumentNode::Kind;
    DocumentNode made{.spot = spot_of(node.source().begin)};
    if (node.is_number()) {
        made.kind = Kind::number;
        made.number = node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.value_or(0.0);
    } else if (node.is_string()) {
        made.kind = Kind::text;
        made.text = node.as_string()->get();
        made.lines = locate_lines(made.text, node.source(), file);
    } else if (node.is_array()) {
        made.kind = Kind::list;
        for (const toml::node& item : *node.as_array()) made.children.push_back(plain_node(item, file));
    } else if (node.is_table()) {
        made.kind = Kind::table;
        for (const auto& [key, item] : *node.as_table()) {
            DocumentNode& child = made.children.emplace_back(plain_node(item, file));
            child.key = key.str();
            child.key_spot = spot_of(key.source().begin);
        }
        std::ranges::sort(made.children, {}, &DocumentNode::key_spot);
    }
    return made;
}

}  // namespace

const DocumentNode* DocumentNode::find(std::string_view name) const {
    const auto found = std::ranges::find(children, name, &DocumentNode::key);
    return found == children.end() ? nullptr : &*found;
}

DocumentNode read_document(std::string_view text, std::string_view file) {
    return plain_node(parse_toml(text, file), split(text, '\n'));
}

}  // namespace stakes

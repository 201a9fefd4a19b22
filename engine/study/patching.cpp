#include "engine/study/patching.hpp"

#include <glib.h>

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/study/toml_document.hpp"

namespace stakes {
namespace {

constexpr std::string_view file = "study.toml";

// The nodes along `path` that exist, the root first.
std::vector<const toml::node*> walk(const toml::table& root, const SettingPath& path) {
    std::vector<const toml::node*> nodes{&root};
    for (const std::string& key : path) {
        const toml::node& at = *nodes.back();
        const toml::node* next = at.is_table() ? at.as_table()->get(key)
                                 : at.is_array()
                                     ? at.as_array()->get(static_cast<std::size_t>(to_number(key).value_or(1e9)))
                                     : nullptr;
        if (next == nullptr) break;
        nodes.push_back(next);
    }
    return nodes;
}

void list_paths(const toml::node& node, SettingPath& path, std::set<SettingPath>& paths) {
    const auto enter = [&](std::string key, const toml::node& child) {
        path.push_back(std::move(key));
        paths.insert(path);
        list_paths(child, path, paths);
        path.pop_back();
    };
    if (node.is_table()) {
        for (const auto& [key, child] : *node.as_table()) enter(std::string(key.str()), child);
    }
    for (std::size_t index = 0; node.is_array_of_tables() && index < node.as_array()->size(); ++index)
        enter(std::to_string(index), (*node.as_array())[index]);
}

std::size_t line_start(const std::string& text, std::size_t line) {
    std::size_t at = 0;
    for (; line > 1 && at < text.size(); --line) at = std::min(text.find('\n', at), text.size() - 1) + 1;
    return at;
}

// toml++ counts columns in characters.
std::size_t offset(const std::string& text, toml::source_position position) {
    const char* at = text.c_str() + line_start(text, position.line);
    for (auto column = position.column; column > 1 && *at != '\0'; --column) at = g_utf8_next_char(at);
    return at - text.c_str();
}

std::size_t last_line(const toml::node& node) {
    std::size_t last = node.source().begin.line;
    if (const toml::table* table = node.as_table(); table != nullptr && !table->is_inline()) {
        for (const auto& [key, child] : *table) last = std::max(last, last_line(child));
    } else if (node.is_array_of_tables() && !node.as_array()->back().as_table()->is_inline()) {
        last = last_line(node.as_array()->back());
    } else {
        last = node.source().end.line;
    }
    return last;
}

// False for a table that only a dotted key, or a deeper header, implies.
bool has_header(const std::string& text, const toml::node& node, const SettingPath& path) {
    if (!node.is_table()) return false;
    const std::size_t from = line_start(text, node.source().begin.line);
    const std::string line = fold(std::string_view(text).substr(from, text.find('\n', from) - from));
    const std::string header = fold(header_of(path));
    return line.starts_with('[' + header + ']') || line.starts_with("[[" + header + "]]");
}

std::string inserted(std::string text, std::size_t line, const std::string& lines) {
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    return text.insert(line_start(text, line), lines);
}

[[noreturn]] void give_up(const SettingPath& path) {
    refuse("{} is written in a form that the console cannot edit. Change it in {}.", header_of(path), file);
}

std::string checked(std::string text, const SettingPath& path) {
    try {
        parse_toml(text, file);
    } catch (const InputError&) {
        give_up(path);
    }
    return text;
}

}  // namespace

std::string header_of(const SettingPath& path) {
    Names keys;
    bool after_key = false;
    for (const std::string& key : path) {
        after_key = !(after_key && to_number(key));
        if (after_key) keys.push_back(key);
    }
    return join(keys, ".");
}

std::set<SettingPath> written_paths(const std::string& text) {
    std::set<SettingPath> paths;
    SettingPath path;
    list_paths(parse_toml(text, file), path, paths);
    return paths;
}

std::string with_setting(const std::string& text, const SettingPath& path, const std::string& literal) {
    const toml::table root = parse_toml(text, file);
    const auto nodes = walk(root, path);
    if (nodes.size() > path.size()) {
        const toml::source_region& region = nodes.back()->source();
        const bool own_line = !nodes[nodes.size() - 2]->as_table()->is_inline();
        if (literal.empty() && !own_line) give_up(path);
        const std::size_t from = literal.empty() ? line_start(text, region.begin.line) : offset(text, region.begin);
        std::size_t to = offset(text, region.end);
        if (literal.empty() && text[to] == '\n') ++to;
        return checked(std::string(text).replace(from, to - from, literal), path);
    }
    if (literal.empty()) return text;
    for (auto depth = std::ssize(nodes) - 1;; --depth) {
        const toml::node& table = *nodes[depth];
        const std::string setting = join(std::span(path).subspan(depth), ".") + " = " + literal;
        if (table.is_table() && table.as_table()->is_inline()) {
            const std::string entry = setting + (table.as_table()->empty() ? "" : ", ");
            return checked(std::string(text).insert(offset(text, table.source().begin) + 1, entry), path);
        }
        if (depth == 0 || has_header(text, table, {path.begin(), path.begin() + depth})) {
            return checked(inserted(text, depth == 0 ? 1 : table.source().begin.line + 1, setting + '\n'), path);
        }
    }
}

std::string with_item(const std::string& text, const SettingPath& list, const std::string& body) {
    const toml::table root = parse_toml(text, file);
    const std::size_t line = last_line(*walk(root, list).back()) + 1;
    return checked(inserted(text, line, fmt::format("\n[[{}]]\n{}", header_of(list), body)), list);
}

std::string without_section(const std::string& text, const SettingPath& path) {
    const toml::table root = parse_toml(text, file);
    const auto nodes = walk(root, path);
    if (nodes.size() <= path.size()) return text;
    const toml::node& node = *nodes.back();
    if (has_header(text, node, path)) {
        const std::size_t from = line_start(text, node.source().begin.line);
        return checked(std::string(text).erase(from, line_start(text, last_line(node) + 1) - from), path);
    }
    if (!node.is_table() && !node.is_array_of_tables()) return with_setting(text, path, "");
    if (node.is_table() && node.as_table()->is_inline()) give_up(path);
    // An implied table, or a list, goes with its last part.
    SettingPath part = path;
    part.emplace_back(node.is_table() ? node.as_table()->begin()->first.str() : "0");
    return without_section(without_section(text, part), path);
}

}  // namespace stakes

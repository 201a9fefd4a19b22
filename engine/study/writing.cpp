#include "engine/study/writing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/hash.hpp"

namespace stakes {
namespace {

using Kind = SettingNode::Kind;

std::string literal(bool value) { return value ? "true" : "false"; }
std::string literal(int value) { return std::to_string(value); }
std::string literal(double value) { return fmt::to_string(value); }
std::string literal(const std::optional<double>& value) { return value ? literal(*value) : ""; }

std::string literal(const std::string& text) {
    std::string escaped;
    for (const char letter : text) {
        const bool control = (letter >= 0 && letter < ' ' && letter != '\n') || letter == '\x7f';
        if (letter == '"' || letter == '\\') escaped += '\\';
        escaped += control ? fmt::format("\\u{:04X}", static_cast<int>(letter)) : std::string(1, letter);
    }
    return text.find('\n') == std::string::npos ? '"' + escaped + '"' : "\"\"\"\n" + escaped + "\"\"\"";
}

template <class Element>
std::string literal(const std::vector<Element>& list) {
    Names items;
    for (const Element& element : list) items.push_back(literal(element));
    const std::string line = join(items);
    if (std::is_arithmetic_v<Element> || (line.size() < 80 && line.find('\n') == std::string::npos))
        return '[' + line + ']';
    return "[\n" + join(items, ",\n") + ",\n]";
}

std::string comment(const SettingNode& node) {
    if (node.setting.help.empty()) return {};
    const std::string limits = node.kind == Kind::field ? limits_of(node) : "";
    return wrapped(fmt::format("{}{}", node.setting.help, limits.empty() ? "" : " (" + limits + ")"), 110, "# ");
}

void keep_differences(SettingNode& group, const SettingNode& base) {
    std::erase_if(group.children,
                  [&](const SettingNode& child) { return child.same_values(*base.child(child.setting.name)); });
    for (SettingNode& child : group.children) {
        if (child.kind == Kind::group) keep_differences(child, *base.child(child.setting.name));
    }
}

void drop_asides(SettingNode& node) {
    std::erase_if(node.children, [](const SettingNode& child) { return child.setting.aside; });
    std::ranges::for_each(node.children, drop_asides);
}

SettingNode& list_named(SettingNode& group, std::string_view name) {
    return *std::ranges::find_if(group.children, [&](const SettingNode& child) { return child.setting.name == name; });
}

}  // namespace

std::string toml_literal(const SettingValue& value) {
    return std::visit([](const auto& held) { return literal(held); }, value);
}

std::string limits_of(const SettingNode& field) {
    const Setting& setting = field.setting;
    Names parts;
    if (!setting.unit.empty()) parts.emplace_back(setting.unit);
    if (std::isfinite(setting.max) && setting.max < 1e5)
        parts.push_back(plain(setting.min) + " to " + plain(setting.max));
    if (setting.wording && !setting.options.empty()) parts.push_back("may use {" + join(setting.options, "}, {") + "}");
    if (!setting.wording && !setting.options.empty()) {
        parts.push_back(setting.options.size() > 10 ? R"(such as "F", "5", "Space", "Left" or "Button 1")"
                                                    : '"' + join(setting.options, "\" or \"") + '"');
    }
    return join(parts, "; ");
}

std::string to_toml(const SettingNode& group, const std::string& header, Comments comments) {
    const bool explain = comments == Comments::with;
    std::string values;
    std::string sections;
    for (const SettingNode& child : group.children) {
        const std::string& name = child.setting.name;
        const std::string path = header.empty() ? name : fmt::format("{}.{}", header, name);
        const std::string help = explain ? comment(child) : "";
        if (child.kind == Kind::field) {
            const std::string value = toml_literal(child.value);
            if (!value.empty() && !child.idle) {
                values += fmt::format("{}{} = {}\n", help, name, value);
            } else if (explain) {
                values += fmt::format("{}# {} ={}{}\n", help, name, value.empty() ? "" : " ", value);
            }
        } else if (child.idle) {
            continue;
        } else if (child.kind == Kind::group) {
            if (!child.children.empty())
                sections += fmt::format("\n{}[{}]\n{}", help, path, to_toml(child, path, comments));
        } else {
            if (child.children.empty() && explain)
                sections += fmt::format("\n{}# Add one as [[{}]]; `stakes settings` lists its keys.\n", help, path);
            for (const SettingNode& item : child.children) {
                // Items of one list need explaining once, unless they differ in kind, as tasks do.
                const bool first = &item == child.children.data();
                const bool again = first || item.child("type") != nullptr;
                sections += fmt::format("\n{}[[{}]]\n{}", first ? help : "", path,
                                        to_toml(item, path, again ? comments : Comments::without));
            }
        }
    }
    return values + sections;
}

SettingNode setting_tree(Study study) {
    return setting_tree([&](SettingVisitor& visitor) { study.describe(visitor); });
}

SettingNode setting_tree(Task& task) {
    return setting_tree([&](SettingVisitor& visitor) { task.describe(visitor); });
}

SettingNode differences(Task& changed, Task& base) {
    SettingNode tree = setting_tree(changed);
    keep_differences(tree, setting_tree(base));
    return tree;
}

std::string to_toml(const Study& study, Comments comments) {
    SettingNode tree = setting_tree(study);
    const auto shorten = [&](SettingNode& list) {
        for (SettingNode& variant : list.children) {
            for (std::size_t at = 0; at < study.declared_tasks.size(); ++at) {
                const auto own = variant.children.end() - static_cast<std::ptrdiff_t>(study.declared_tasks.size() - at);
                keep_differences(*own, list_named(tree, "task").children[at]);
            }
        }
    };
    shorten(list_named(tree, "condition"));
    for (SettingNode& factor : list_named(tree, "factor").children) shorten(list_named(factor, "level"));
    return to_toml(tree, "", comments);
}

std::string task_fingerprint(const Study& study, Task& task) {
    SettingNode tree = setting_tree(task);
    drop_asides(tree);
    std::string text = fmt::format("{}\n{}", study.seed, to_toml(tree, "", Comments::without));
    const Names named = files_named(tree);
    for (const StudyFile& file : study.files) text += index_of(named, file.name) < 0 ? "" : file.digest;
    return fingerprint(text);
}

}  // namespace stakes

#include "engine/analysis/overrides.hpp"

#include "engine/core/error.hpp"
#include "engine/study/reading.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

SettingNode tree_of(const Task& design) { return setting_tree(*design.copy()); }

const SettingNode* find_setting(const SettingNode& tree, std::string_view override) {
    const SettingNode* node = &tree;
    for (const std::string& key : split(trim(override.substr(0, override.find('='))), '.'))
        node = node == nullptr ? nullptr : node->child(key);
    return node;
}

// As in [a, b] or a,b.
Names names_in(const std::string& list) {
    Names names;
    for (const std::string& name : split(replace_all(replace_all(list, "[", ""), "]", ""), ','))
        names.emplace_back(trim(name));
    std::erase(names, "");
    return names;
}

void list_differences(const SettingNode& node, const SettingNode& usual, const std::string& path, Names& found) {
    if (node.kind == SettingNode::Kind::field && node.value != usual.value)
        found.push_back(path + '=' + replace_all(toml_literal(node.value), "\"", ""));
    for (const SettingNode& child : node.children)
        list_differences(child, *usual.child(child.setting.name), path + '.' + child.setting.name, found);
}

}  // namespace

bool has_setting(const Task& design, std::string_view override) {
    return find_setting(tree_of(design), override) != nullptr;
}

std::shared_ptr<Task> with_overrides(const Task& design, const Names& overrides, std::string_view source) {
    const SettingNode tree = tree_of(design);
    std::string text;
    for (const std::string& override : overrides) {
        const auto equals = override.find('=');
        if (equals == std::string::npos) refuse("{}: write {} as NAME=VALUE", source, override);
        const std::string value(trim(override.substr(equals + 1)));
        const SettingNode* setting = find_setting(tree, override);
        const bool bare_text =
            setting != nullptr && std::holds_alternative<std::string>(setting->value) && !value.starts_with('"');
        const bool bare_list =
            setting != nullptr && std::holds_alternative<Names>(setting->value) && value.find('"') == std::string::npos;
        text += fmt::format("{} = {}\n", override.substr(0, equals),
                            bare_list                                                ? toml_literal(names_in(value))
                            : bare_text || (setting == nullptr && !to_number(value)) ? toml_literal(value)
                                                                                     : value);
    }
    std::shared_ptr<Task> changed = design.copy();
    for (const Problem& problem :
         read_settings(text, source, [&](SettingVisitor& visitor) { changed->describe(visitor); })) {
        refuse("{}: {}", source, problem.message);
    }
    return changed;
}

std::string refit_overrides(const Experiment& experiment, const Task& design) {
    if (!experiment.importing) return {};
    const SettingNode tree = tree_of(design);
    const SettingNode usual = tree_of(*experiment.type.make());
    Names found;
    for (const std::string& name : experiment.importing->refit_settings())
        list_differences(*tree.child(name), *usual.child(name), name, found);
    return join(found, ";");
}

}  // namespace stakes

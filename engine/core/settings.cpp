#include "engine/core/settings.hpp"

#include <algorithm>

namespace stakes {
namespace {

class TreeBuilder : public SettingVisitor {
public:
    explicit TreeBuilder(bool examples) : examples_(examples) {}

    SettingNode node;

    void field(const Setting& setting, Field field) override {
        node.children.push_back(
            {setting, SettingNode::Kind::field, std::visit([](auto* held) { return SettingValue(*held); }, field), {}});
    }
    void group(const Setting& setting, const Describe& describe) override {
        node.children.push_back(setting_tree(describe, examples_));
        node.children.back().setting = setting;
    }
    void items(const Setting& setting, std::size_t count, const Resize& reset, const DescribeItem& describe) override {
        if (examples_ && count == 0) reset(++count);
        SettingNode list{setting, SettingNode::Kind::list, {}, {}};
        for (std::size_t index = 0; index < count; ++index) {
            list.children.push_back(setting_tree([&](SettingVisitor& inner) { describe(inner, index); }, examples_));
        }
        node.children.push_back(std::move(list));
    }

    void idle(std::initializer_list<std::string_view> names, std::string_view /*why*/) override {
        for (SettingNode& child : node.children)
            child.idle = child.idle || std::ranges::count(names, child.setting.name) > 0;
    }

private:
    bool examples_;
};

}  // namespace

const SettingNode* SettingNode::child(std::string_view name) const {
    const auto found =
        std::ranges::find(children, name, [](const SettingNode& node) { return std::string_view(node.setting.name); });
    return found == children.end() ? nullptr : &*found;
}

bool SettingNode::same_values(const SettingNode& other) const {
    return value == other.value &&
           std::ranges::equal(children, other.children, [](const auto& a, const auto& b) { return a.same_values(b); });
}

SettingNode setting_tree(const SettingVisitor::Describe& describe, bool examples) {
    TreeBuilder builder(examples);
    describe(builder);
    return std::move(builder.node);
}

Names files_named(const SettingNode& tree) {
    Names names;
    if (tree.setting.files) {
        const auto* one = std::get_if<std::string>(&tree.value);
        add_missing(names, one != nullptr ? Names{*one} : std::get<Names>(tree.value));
        std::erase(names, "");
    }
    for (const SettingNode& child : tree.children) add_missing(names, files_named(child));
    return names;
}

}  // namespace stakes

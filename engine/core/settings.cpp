#include "engine/core/settings.hpp"

#include <algorithm>

namespace stakes {
namespace {

class TreeBuilder : public SettingVisitor {
public:
    SettingNode node;

    void field(const Setting& setting, Field field) override {
        node.children.push_back(
            {setting, SettingNode::Kind::field, std::visit([](auto* held) { return SettingValue(*held); }, field), {}});
    }
    void group(const Setting& setting, const Describe& describe) override {
        node.children.push_back(setting_tree(describe));
        node.children.back().setting = setting;
    }
    void items(const Setting& setting, std::size_t count, const Resize&, const DescribeItem& describe) override {
        SettingNode list{setting, SettingNode::Kind::list, {}, {}};
        for (std::size_t index = 0; index < count; ++index) {
            list.children.push_back(setting_tree([&](SettingVisitor& inner) { describe(inner, index); }));
        }
        node.children.push_back(std::move(list));
    }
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

SettingNode setting_tree(const SettingVisitor::Describe& describe) {
    TreeBuilder builder;
    describe(builder);
    return std::move(builder.node);
}

}  // namespace stakes

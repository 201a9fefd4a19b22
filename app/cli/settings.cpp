#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "engine/study/machine.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

std::string reference(const SettingNode& group, const std::string& heading, const std::string& path) {
    std::string rows;
    std::string sections;
    for (const SettingNode& child : group.children) {
        const Setting& setting = child.setting;
        const std::string inner = path.empty() ? setting.name : path + '.' + setting.name;
        if (child.kind == SettingNode::Kind::field) {
            const std::string usual = toml_literal(child.value);
            const bool brief = !usual.empty() && usual.size() < 30 && usual.find('\n') == std::string::npos;
            rows += fmt::format("| `{}` | {} | {} | {} |\n", setting.name,
                                brief           ? '`' + usual + '`'
                                : usual.empty() ? "none"
                                                : "(text)",
                                limits_of(child), setting.help);
        } else if (child.kind == SettingNode::Kind::group && !setting.help.empty()) {
            sections += reference(child, fmt::format("### `[{}]`\n\n{}", inner, setting.help), inner);
        } else if (!child.children.empty() && inner != "task" && !setting.help.empty()) {
            sections += reference(
                child.children[0],
                fmt::format("### `[[{}]]`\n\n{} {} to {} of them.", inner, setting.help, setting.min, setting.max),
                inner);
        }
    }
    return fmt::format("\n{}\n\n| Setting | Default | Unit and limits | Meaning |\n|---|---|---|---|\n{}{}", heading,
                       rows, sections);
}

struct Settings : Command {
    Options options(const Lab& /*lab*/) override { return {}; }

    int run(const Lab& lab, const Work& /*work*/) override {
        Study study(lab.types());
        for (const TaskType& type : lab.types()) study.declared_tasks.push_back({type.name, type.name, type.make()});
        const SettingNode tree = setting_tree([&](SettingVisitor& visitor) { study.describe(visitor); }, true);
        print(
            "# Settings\n\nEverything that `study.toml` and `machine.toml` may hold. `stakes settings` prints this "
            "page, and\n[Studies](studies.md) shows the settings in use.\n");
        print(reference(tree, "## The study", ""));
        for (std::size_t at = 0; at < study.declared_tasks.size(); ++at) {
            print(reference(tree.child("task")->children[at],
                            fmt::format("## `[[task]]` of type `{}`", study.declared_tasks[at].type), "task"));
        }
        Machine machine;
        print(reference(setting_tree([&](SettingVisitor& visitor) { machine.describe(visitor); }),
                        "## The machine\n\nIn `~/.config/stakes/machine.toml`; `stakes machine` sets it.", ""));
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::settings() { return std::make_unique<Settings>(); }

}  // namespace stakes

#include "app/lab/draft.hpp"

#include "engine/core/error.hpp"
#include "engine/study/patching.hpp"
#include "engine/study/writing.hpp"

namespace stakes {

Draft::Draft(const Lab& lab, const Path& folder) : lab_(&lab), file_(study_file(folder)) {
    if (!std::filesystem::exists(file_)) lab.load(folder);
    revert();
}

void Draft::adopt(std::string text) {
    text_ = std::move(text);
    ++revision_;
    if (!changed()) saved_revision_ = revision_;
    syntax_error_.clear();
    try {
        auto study = std::make_shared<Study>(lab_->types());
        problems_ = read_settings(text_, "study.toml", [&](SettingVisitor& visitor) { study->describe(visitor); });
        tree_ = setting_tree(*study);
        written_ = written_paths(text_);
        study_ = std::move(study);
    } catch (const InputError& error) {
        study_.reset();
        syntax_error_ = error.what();
    }
}

const SettingNode& Draft::node_at(const SettingPath& path) const {
    const SettingNode* node = &tree_;
    for (const std::string& key : path)
        node = node->kind == SettingNode::Kind::list ? &node->children.at(std::stoul(key)) : node->child(key);
    return *node;
}

// A list that the file leaves to its default must be spelt out before any of it can change.
std::string Draft::with_list_written(const SettingPath& path) const {
    std::string text = text_;
    for (auto end = path.begin() + 1; end <= path.end(); ++end) {
        const SettingPath list(path.begin(), end);
        const SettingNode& node = node_at(list);
        if (node.kind != SettingNode::Kind::list || written_paths(text).contains(list)) continue;
        for (SettingNode item : node.children) {
            // A condition's tasks are the study's, until it says otherwise.
            std::erase_if(item.children,
                          [](const SettingNode& child) { return child.kind == SettingNode::Kind::group; });
            text = with_item(text, list, to_toml(item, header_of(list), Comments::without));
        }
    }
    return text;
}

void Draft::set(const SettingPath& path, const std::string& literal) {
    adopt(with_setting(with_list_written(path), path, literal));
}

void Draft::add(const SettingPath& list, const std::string& body) {
    adopt(with_item(with_list_written(list), list, body));
}

void Draft::remove(const SettingPath& path) {
    std::string text = without_section(with_list_written(path), path);
    // What conditions and levels say of a task goes with it.
    if (path.size() == 2 && path[0] == "task") {
        const std::string& task = study_->declared_tasks.at(std::stoul(path[1])).name;
        for (std::size_t index = 0; index < study_->declared_conditions.size(); ++index)
            text = without_section(text, {"condition", std::to_string(index), task});
        for (std::size_t factor = 0; factor < study_->factors.size(); ++factor) {
            for (std::size_t level = 0; level < study_->factors[factor].levels.size(); ++level)
                text = without_section(text, {"factor", std::to_string(factor), "level", std::to_string(level), task});
        }
    }
    adopt(std::move(text));
}

void Draft::spell_out(const SettingPath& path) {
    const SettingNode& node = node_at(path);
    node.kind == SettingNode::Kind::list ? adopt(with_list_written(path)) : set(path, toml_literal(node.value));
}

void Draft::follow_file() {
    std::string now = read_settings_file(file_);
    in_conflict_ = now != saved_ && now != text_ && changed();
    if (now == saved_ || in_conflict_) return;
    saved_ = now;
    adopt(std::move(now));
}

void Draft::save() {
    follow_file();
    if (in_conflict_) refuse("study.toml was changed by another program, so it was not overwritten");
    if (changed()) write_file(file_, text_);
    saved_ = text_;
    saved_revision_ = revision_;
}

Path Draft::revert() {
    Path kept;
    for (int number = 1; in_conflict_ && (kept.empty() || std::filesystem::exists(kept)); ++number)
        kept = file_.parent_path() / fmt::format("study-unsaved-{}.toml", number);
    if (in_conflict_) write_file(kept, text_);
    in_conflict_ = false;
    saved_ = read_settings_file(file_);
    adopt(saved_);
    return kept;
}

}  // namespace stakes

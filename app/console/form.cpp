#include "app/console/form.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>

#include "app/console/look.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

using Kind = SettingNode::Kind;
using Literal = std::optional<std::string>;

// 0,5 is a half, but 5,500 could be in the thousands.
Literal number_literal(const std::string& typed) {
    if (g_regex_match_simple("[1-9][0-9]*,[0-9]{3}$", typed.c_str(), {}, {}) != FALSE) return {};
    const auto number = to_number(replace_all(typed, ",", "."));
    return number ? Literal(toml_literal(*number)) : std::nullopt;
}

// 0,4 could be one number or two.
Literal numbers_literal(const std::string& typed) {
    if (g_regex_match_simple("[0-9],[0-9]", typed.c_str(), {}, {}) != FALSE) return {};
    Numbers numbers;
    for (const std::string& part : split(replace_all(typed, ",", " "), ' ')) {
        if (!part.empty() && std::isnan(numbers.emplace_back(to_number(part).value_or(missing)))) return {};
    }
    return toml_literal(numbers);
}

Literal names_literal(const std::string& typed) {
    Names names;
    for (const std::string& part : split(typed, ',')) names.emplace_back(trim(part));
    std::erase(names, "");
    return toml_literal(names);
}

// A new item starts as a copy of the last one under a new name, which keeps the design valid.
std::string next_item(const SettingNode& list) {
    if (list.children.empty()) return {};
    SettingNode item = list.children.back();
    std::erase_if(item.children, [](const SettingNode& child) { return child.kind != Kind::field; });
    for (SettingNode& child : item.children) {
        if (child.setting.name != "name") continue;
        const bool letter = std::get<std::string>(child.value).size() == 1;
        const auto taken = [&](const SettingNode& other) { return other.child("name")->value == child.value; };
        for (std::size_t count = list.children.size(); std::ranges::any_of(list.children, taken); ++count) {
            child.value = letter ? std::string(1, static_cast<char>('A' + count % 26))
                                 : fmt::format("{}-{}", list.setting.name, count + 1);
        }
    }
    return to_toml(item, "", Comments::without);
}

void flatten(const SettingNode& node, const SettingPath& path,
             std::vector<std::pair<SettingPath, const SettingNode*>>& found) {
    for (const SettingNode& child : node.children) {
        if (child.kind == Kind::group) flatten(child, path / child.setting.name, found);
        if (child.kind != Kind::group) found.emplace_back(path / child.setting.name, &child);
    }
}

}  // namespace

SettingPath operator/(SettingPath path, const std::string& key) {
    path.push_back(key);
    return path;
}

std::string display_name(const std::string& name) {
    std::string shown = replace_all(name, "_", " ");
    if (!shown.empty() && shown[0] >= 'a' && shown[0] <= 'z') shown[0] += 'A' - 'a';
    return shown;
}

void Form::set(const SettingPath& path, const std::string& literal) {
    edit = [path, literal](Draft& draft) { draft.set(path, literal); };
}

bool Form::has_problem_within(const SettingPath& path) const {
    return std::ranges::any_of(draft_->problems(), [&](const Problem& problem) {
        return std::ranges::mismatch(path, problem.path).in1 == path.end();
    });
}

bool Form::is_hidden(const SettingNode& node, const SettingPath& path) const {
    return node.idle && !has_problem_within(path);
}

void Form::problems_at(const SettingPath& path) const {
    for (const Problem& problem : draft_->problems()) {
        if (problem.path == path) look::text(problem.message, look::Face::small, look::danger);
    }
}

// Text that does not parse yet changes nothing, and goes back to the value when the field is left.
void Form::line(const SettingPath& path, std::string typed, float width,
                const std::function<Literal(const std::string&)>& literal) {
    const bool changed = look::input("##value", typed, width);
    const Literal parsed = literal(typed);
    if (changed && parsed) set(path, *parsed);
    if (!ImGui::IsItemActive() || parsed) return;
    ImGui::SameLine();
    look::text(typed.find(',') == std::string::npos ? "needs a number" : "write 0.5, 5500 or 1, 2", look::Face::body,
               look::danger);
}

bool Form::words(std::string& text, bool page) {
    const bool changed = look::input(
        "##words", text, -1, page ? std::clamp(static_cast<int>(std::ranges::count(text, '\n')) + 1, 3, 10) : 1);
    if (ImGui::IsItemActive()) wording_in_hand = text;
    return changed;
}

void Form::pages(const SettingNode& node, const SettingPath& path) {
    Names items = std::get<Names>(node.value);
    const bool long_text = node.setting.pages;
    bool changed = false;
    for (int index = 0; index < std::ssize(items); ++index) {
        ImGui::PushID(index);
        changed = words(items[index], long_text) || changed;
        ImGui::PopID();
    }
    if (look::button(long_text ? "Add a page" : "Add one")) {
        items.emplace_back(long_text ? "Title\nText" : "");
        changed = true;
    }
    look::beside("Remove the last");
    if (look::button("Remove the last", look::Button::plain, !items.empty())) {
        items.pop_back();
        changed = true;
    }
    if (changed) set(path, toml_literal(items));
}

void Form::field(const SettingNode& node, const SettingPath& path, const std::string& label) {
    if (is_hidden(node, path)) return;
    const Setting& setting = node.setting;
    ImGui::PushID(join(path).c_str());
    look::label(label);
    ImGui::BeginGroup();
    SettingValue value = node.value;
    const std::string literal = toml_literal(value);
    auto* text = std::get_if<std::string>(&value);
    if (bool* flag = std::get_if<bool>(&value)) {
        if (ImGui::Checkbox("##value", flag)) set(path, toml_literal(value));
    } else if (text != nullptr) {
        const bool changed = setting.wording ? words(*text, text->find('\n') != std::string::npos)
                             : setting.options.empty()
                                 ? look::input("##value", *text, -1)
                                 : look::choice("##value", *text, setting.options, look::px(200), "none");
        if (changed) set(path, toml_literal(value));
    } else if (const auto* names = std::get_if<Names>(&value)) {
        setting.wording ? pages(node, path) : line(path, join(*names), -1, names_literal);
    } else if (const auto* numbers = std::get_if<Numbers>(&value)) {
        line(path, fmt::to_string(fmt::join(*numbers, ", ")), look::px(240), numbers_literal);
    } else {
        const bool optional = std::holds_alternative<std::optional<double>>(value);
        line(path, literal, look::px(120), [&](const std::string& typed) {
            return optional && trim(typed).empty() ? Literal("") : number_literal(typed);
        });
    }
    if (!setting.unit.empty()) {
        look::beside(std::string(setting.unit).c_str());
        look::text(setting.unit, look::Face::body, look::soft);
    }
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - look::px(4));
    problems_at(path);
    if (node.idle && look::button("Remove it")) edit = [path](Draft& draft) { draft.remove(path); };
    look::hint(fmt::format("{}{}", setting.help,
                           setting.wording && !setting.options.empty() ? " It " + limits_of(node) + "." : ""));
    ImGui::EndGroup();
    look::gap(2);
    ImGui::PopID();
}

void Form::list(const SettingNode& node, const SettingPath& path) {
    look::hint(node.setting.help);
    problems_at(path);
    const auto count = static_cast<double>(node.children.size());
    for (int index = 0; index < std::ssize(node.children); ++index) {
        ImGui::PushID(index);
        const SettingPath item = path / std::to_string(index);
        look::label(fmt::format("{} {}", display_name(node.setting.name), index + 1));
        if (look::button("Remove", look::Button::plain, count > node.setting.min))
            edit = [item](Draft& draft) { draft.remove(item); };
        group(node.children[index], item);
        ImGui::Separator();
        ImGui::PopID();
    }
    if (look::button(("New " + node.setting.name).c_str(), look::Button::plain, count < node.setting.max)) {
        edit = [path, body = next_item(node)](Draft& draft) { draft.add(path, body); };
    }
    look::gap();
}

void Form::group(const SettingNode& node, const SettingPath& path, const Names& except) {
    for (const bool fields : {true, false}) {
        for (const SettingNode& child : node.children) {
            const std::string& name = child.setting.name;
            if ((child.kind == Kind::field) != fields || index_of(except, name) >= 0) continue;
            const SettingPath inner = path / name;
            if (fields) {
                field(child, inner, display_name(name));
                continue;
            }
            if (is_hidden(child, inner)) continue;
            ImGui::PushID(name.c_str());
            if (has_problem_within(inner)) ImGui::SetNextItemOpen(true);
            const bool is_list = child.kind == Kind::list;
            if (ImGui::CollapsingHeader(
                    fmt::format("{}{}###part", display_name(name), is_list && name != "quiz" ? "s" : "").c_str())) {
                if (is_list) list(child, inner);
                if (!is_list) {
                    look::hint(child.setting.help);
                    problems_at(inner);
                    group(child, inner);
                }
            }
            ImGui::PopID();
        }
    }
}

void Form::differences(const SettingNode& node, const SettingNode& base, const SettingPath& path) {
    std::vector<std::pair<SettingPath, const SettingNode*>> own;
    flatten(node, {}, own);
    Names others{""};
    for (const auto& [keys, setting] : own) {
        SettingPath full = path;
        const SettingNode* usual = &base;
        for (const std::string& key : keys) usual = usual->child(full.emplace_back(key));
        if (setting->same_values(*usual) && !draft_->is_written(full)) {
            if (!setting->idle) others.push_back(join(keys, "."));
            continue;
        }
        ImGui::PushID(join(keys).c_str());
        setting->kind == Kind::list ? list(*setting, full)
                                    : field(*setting, full, node.setting.name + ": " + join(keys, "."));
        look::label("");
        if (look::button("Use the task's value")) edit = [full](Draft& draft) { draft.remove(full); };
        ImGui::PopID();
    }
    std::string chosen;
    look::label(node.setting.name);
    if (!look::choice("##differ", chosen, others, look::px(260), "Change a setting…")) return;
    for (const auto& [keys, setting] : own) {
        if (join(keys, ".") != chosen) continue;
        SettingPath full = path;
        full.insert(full.end(), keys.begin(), keys.end());
        edit = [full](Draft& draft) { draft.spell_out(full); };
    }
}

}  // namespace stakes

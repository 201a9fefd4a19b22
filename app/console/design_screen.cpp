#include <fmt/core.h>

#include "app/console/desk.hpp"
#include "app/console/findings_view.hpp"
#include "app/console/form.hpp"
#include "app/console/look.hpp"
#include "app/console/preview.hpp"
#include "app/lab/attaching.hpp"
#include "app/lab/checking.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

class DesignScreen : public Screen {
public:
    void draw(Desk& desk) override {
        if (!desk.draft) return;
        Draft& draft = *desk.draft;
        draw_top(desk, draft);
        if (!draft.study()) {
            look::notice(draft.syntax_error(), look::danger);
            return look::hint("Mend that line in a text editor. This page follows the file.");
        }
        Form form(draft);
        const float beside = std::min(look::px(640), ImGui::GetContentRegionAvail().x * 0.42F);
        const std::optional<std::size_t> task = draw_tabs(desk, draft, form, -beside - look::px(24));
        ImGui::SameLine(0, look::px(24));
        ImGui::BeginChild("beside", {}, false,
                          ImGuiWindowFlags_NavFlattened | ImGuiWindowFlags_AlwaysVerticalScrollbar);
        draw_beside(desk, draft, task, form.wording_in_hand);
        ImGui::EndChild();
        if (form.edit) desk.attempt([&] { form.edit(draft); });
    }

private:
    static void draw_top(Desk& desk, Draft& draft) {
        look::text("Design", look::Face::title);
        ImGui::SameLine(look::px(170));
        if (look::button("Save", look::Button::primary, draft.changed() && !draft.in_conflict())) desk.save_design();
        ImGui::SameLine();
        if (look::button(draft.in_conflict() ? "Take the file's version" : "Revert", look::Button::plain,
                         draft.changed())) {
            desk.attempt([&] {
                if (const Path kept = draft.revert(); !kept.empty())
                    desk.tell("Your version is kept in " + kept.string());
            });
        }
        ImGui::SameLine();
        ImGui::AlignTextToFramePadding();
        look::text(draft.changed() ? "Not saved yet" : "", look::Face::body, look::warning);
        if (draft.in_conflict())
            look::notice(
                "Another program has changed study.toml. Take its version; your unsaved one is then kept in a file "
                "beside it.",
                look::danger);
    }

    static std::optional<std::size_t> draw_tabs(const Desk& desk, const Draft& draft, Form& form, float width) {
        const SettingNode& tree = draft.tree();
        const Study& study = *draft.study();
        std::optional<std::size_t> shown;
        const auto tab = [&](const std::string& label, const std::function<void()>& body) {
            if (!ImGui::BeginTabItem(label.c_str())) return;
            ImGui::BeginChild("form", {}, false, ImGuiWindowFlags_NavFlattened);
            look::gap(4);
            body();
            ImGui::EndChild();
            ImGui::EndTabItem();
        };
        ImGui::BeginChild("tabs", {width, 0}, false, ImGuiWindowFlags_NavFlattened);
        if (ImGui::BeginTabBar("parts", ImGuiTabBarFlags_FittingPolicyScroll)) {
            for (std::size_t index = 0; index < study.declared_tasks.size(); ++index) {
                const SettingPath path{"task", std::to_string(index)};
                tab(fmt::format(
                        "{}###task{}",
                        is_plain_name(study.declared_tasks[index].name) ? study.declared_tasks[index].name : "task",
                        index),
                    [&] {
                        shown = index;
                        form.group(tree.child("task")->children[index], path, {"type"});
                        look::gap();
                        if (look::button("Remove this task", look::Button::plain, study.declared_tasks.size() > 1))
                            form.edit = [path](Draft& edited) { edited.remove(path); };
                    });
            }
            tab("Conditions", [&] {
                look::hint(
                    "Each participant gets one condition. A condition lists only the settings in which it differs from "
                    "the task.");
                draw_variants(draft, form, *tree.child("condition"), {"condition"});
            });
            tab("Study", [&] {
                draw_new_task(desk, study, form);
                form.group(tree, {}, {"task", "condition", "factor", "questionnaire", "file"});
            });
            tab("Factors", [&] { draw_factors(draft, form); });
            tab("Questionnaires", [&] { form.list(*tree.child("questionnaire"), {"questionnaire"}); });
            ImGui::EndTabBar();
        }
        ImGui::EndChild();
        return shown;
    }

    static std::string unused_name(const std::string& stem, const Names& taken) {
        std::string name = stem;
        for (int number = 2; index_of(taken, name) >= 0; ++number) name = fmt::format("{}-{}", stem, number);
        return name;
    }

    static void draw_new_task(const Desk& desk, const Study& study, Form& form) {
        std::string type;
        look::label("Tasks");
        if (!look::choice("##type", type, names_of(desk.lab->types()), look::px(200), "New task…")) return;
        form.edit = [body = fmt::format("type = \"{}\"\nname = \"{}\"\n", type,
                                        unused_name(type, names_of(study.declared_tasks)))](Draft& draft) {
            draft.add({"task"}, body);
        };
    }

    // Conditions, or a factor's levels.
    static void draw_variants(const Draft& draft, Form& form, const SettingNode& list, const SettingPath& list_path) {
        const SettingNode& tasks = *draft.tree().child("task");
        const std::string& noun = list.setting.name;
        Names names;
        form.problems_at(list_path);
        for (const SettingNode& variant : list.children) {
            const SettingPath path = list_path / std::to_string(names.size());
            ImGui::PushID(static_cast<int>(names.size()));
            look::heading(names.emplace_back(std::get<std::string>(variant.child("name")->value)));
            for (const SettingNode& child : variant.children) {
                const std::string& name = child.setting.name;
                ImGui::PushID(name.c_str());
                if (child.kind == SettingNode::Kind::field) form.field(child, path / name, display_name(name));
                if (child.kind == SettingNode::Kind::group)
                    form.differences(child, tasks.children[index_of(names_of(draft.study()->declared_tasks), name)],
                                     path / name);
                ImGui::PopID();
            }
            look::label("");
            if (look::button(("Remove this " + noun).c_str(), look::Button::plain,
                             static_cast<double>(list.children.size()) > list.setting.min))
                form.edit = [path](Draft& edited) { edited.remove(path); };
            ImGui::PopID();
        }
        look::gap();
        if (look::button(("New " + noun).c_str()))
            form.edit = [list_path, body = fmt::format("name = \"{}\"\n", unused_name(noun, names))](Draft& edited) {
                edited.add(list_path, body);
            };
    }

    static void draw_factors(const Draft& draft, Form& form) {
        const SettingNode& factors = *draft.tree().child("factor");
        look::hint(
            "Factors are crossed with each other and with the conditions. A level lists only the settings that it "
            "changes.");
        form.problems_at({"factor"});
        for (int index = 0; index < std::ssize(factors.children); ++index) {
            const SettingPath path{"factor", std::to_string(index)};
            ImGui::PushID(index);
            form.group(factors.children[index], path, {"level"});
            draw_variants(draft, form, *factors.children[index].child("level"), path / "level");
            look::beside("Remove this factor");
            if (look::button("Remove this factor")) form.edit = [path](Draft& edited) { edited.remove(path); };
            ImGui::Separator();
            ImGui::PopID();
        }
        if (look::button("New factor"))
            form.edit = [body =
                             fmt::format("name = \"{}\"\n", unused_name("factor", names_of(draft.study()->factors)))](
                            Draft& edited) { edited.add({"factor"}, body); };
    }

    void refresh(Desk& desk, const Draft& draft, std::size_t task) {
        const std::tuple wanted(desk.study_revision, draft.revision(), task);
        if (!draft.valid() || std::exchange(loaded_, wanted) == wanted) return;
        const std::shared_ptr<const Study>& study = draft.study();
        const StudyTask& shown = *std::ranges::find(study->tasks, study->declared_tasks[task].name, &StudyTask::family);
        preview_.load(study, shown);
        Figure figure = desk.lab->experiment(shown.type).reporting->sketch(*shown.settings, study->task_seed(shown));

        sketch_.show(figure.panels.empty() ? Findings() : Findings{{}, {{.figures = {std::move(figure)}}}});
        overview_ = overview_text(*study);
        reviewing_.start("", [this, study, lab = desk.lab, folder = desk.folder, known = files_](const Work& work) {
            Findings found = review(*lab, *study, work);
            std::string files;
            std::optional<Pictures> pictures;
            try {
                const Study whole = with_files(*study, folder);
                check_glyphs(whole);
                for (const StudyFile& file : whole.files) files += file.name + file.digest;
                if (files != known) pictures = decode_pictures(whole.files);
            } catch (const InputError& error) {
                found.headlines.emplace_back(error.what());
            }
            return [this, found, files, pictures]() mutable {
                if (pictures) {
                    files_ = files;
                    preview_.show(std::move(*pictures));
                }
                warnings_ = std::exchange(found.headlines, {});
                review_.show(found);
            };
        });
    }

    void draw_beside(Desk& desk, const Draft& draft, std::optional<std::size_t> task, const std::string& wording) {
        desk.attempt([&] {
            refresh(desk, draft, task.value_or(0));
            reviewing_.poll();
        });
        for (const Problem& problem : draft.problems())
            look::notice(fmt::format("Line {}: {}", problem.line, problem.message), look::danger);
        if (!draft.valid()) return look::hint("The preview comes back when that is mended.");
        look::text(overview_, look::Face::strong);
        for (const std::string& warning : warnings_) look::notice(warning, look::warning);
        if (task) sketch_.draw();
        if (task || !wording.empty()) desk.animating = preview_.draw(wording) || desk.animating;
        review_.draw();
    }

    std::tuple<int, int, std::size_t> loaded_;
    Preview preview_;
    FindingsView sketch_;
    FindingsView review_;
    std::string overview_;
    Names warnings_;
    std::string files_;  // whose pictures the preview has
    Job reviewing_;
};

}  // namespace

std::unique_ptr<Screen> design_screen() { return std::make_unique<DesignScreen>(); }

}  // namespace stakes

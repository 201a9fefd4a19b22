#include <glib.h>

#include "app/console/desk.hpp"
#include "app/console/look.hpp"
#include "app/console/picker.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/lab/presets.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

class StartScreen : public Screen {
public:
    void draw(Desk& desk) override {
        look::title("Start", "Make a study, open one, or play the demo yourself.");
        const float column = (ImGui::GetContentRegionAvail().x - look::px(40)) * 0.56F;
        ImGui::BeginChild("new", {column, 0}, false, ImGuiWindowFlags_NavFlattened);
        draw_new(desk);
        ImGui::EndChild();
        ImGui::SameLine(0, look::px(40));
        ImGui::BeginChild("open", {}, false, ImGuiWindowFlags_NavFlattened);
        draw_open(desk);
        ImGui::EndChild();
    }

private:
    void draw_new(Desk& desk) {
        look::heading("New study");
        for (const Preset& preset : presets()) {
            if (ImGui::RadioButton(preset.name.c_str(), preset.name == preset_)) preset_ = preset.name;
        }
        look::hint(presets()[index_of(names_of(presets()), preset_)].help);
        look::gap();
        look::label("Name");
        look::input("##name", name_, look::px(260));
        look::label("Inside the folder");
        look::input("##parent", parent_, look::px(260));
        look::beside("Choose…");
        if (look::button("Choose…")) parent_picker_.open(parent_);
        for (const Path& chosen : parent_picker_.draw("Where to keep the study", "Choose")) parent_ = chosen.string();
        look::gap();
        if (!look::button("Make the study", look::Button::primary, !trim(name_).empty())) return;
        desk.attempt([&] {
            if (name_.find('/') != std::string::npos || trim(name_).starts_with('.'))
                refuse("a study's name cannot hold a slash or start with a dot");
            make_study(*desk.lab, Path(parent_) / trim(name_), preset_);
            desk.open(Path(parent_) / trim(name_), Place::design);
        });
    }

    void draw_open(Desk& desk) {
        look::heading("Try it yourself");
        look::text("Play both tasks for two minutes, as a pilot, and see your own fitted models.", look::Face::body,
                   look::soft);
        if (look::button("Play the demo", look::Button::plain, !desk.job.busy())) {
            desk.job.start("Preparing the demo", [&desk, booth = desk.machine.booth](const Work& work) {
                const Path demo = demo_study(*desk.lab, work);
                return [&desk, demo, id = next_id(list_sessions(*desk.lab, demo), kind::pilot, booth)] {
                    desk.open(demo, Place::run);
                    desk.start_session({.participant = id, .pilot = true});
                };
            });
        }
        look::heading("Open");
        if (look::button("Open a study…"))
            study_picker_.open(desk.folder.empty() ? Path(g_get_home_dir()) : desk.folder.parent_path());
        std::vector<Path> chosen = study_picker_.draw("Open a study", "Open");
        look::heading("Recent");
        for (const std::string& recent : desk.machine.recent_studies) {
            ImGui::PushID(recent.c_str());
            if (look::selectable(Path(recent).filename().string(), false)) chosen = {recent};
            look::hint(Path(recent).parent_path().string());
            ImGui::PopID();
        }
        if (desk.machine.recent_studies.empty()) look::hint("Studies that you open are listed here.");
        if (!chosen.empty()) desk.attempt([&] { desk.open(chosen[0], Place::run); });
    }

    std::string preset_ = "demo";
    std::string name_ = "my-study";
    std::string parent_ = (Path(g_get_home_dir()) / "Stakes").string();
    Picker parent_picker_{Picker::Wanted::folder};
    Picker study_picker_{Picker::Wanted::study};
};

}  // namespace

std::unique_ptr<Screen> start_screen() { return std::make_unique<StartScreen>(); }

}  // namespace stakes

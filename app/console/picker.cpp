#include "app/console/picker.hpp"

#include <algorithm>

#include "app/console/look.hpp"
#include "engine/study/reading.hpp"

namespace stakes {
namespace {

bool is_study(const Path& folder) {
    std::error_code unreadable;
    return std::filesystem::exists(study_file(folder), unreadable);
}

}  // namespace

void Picker::open(const Path& from) {
    opening_ = true;
    go(from);
}

void Picker::go(const Path& folder) {
    typed_ = folder.string();
    entries_.clear();
    ticked_.clear();
    std::error_code unreadable;
    for (std::filesystem::directory_iterator entry(folder, unreadable); entry != end(entry);
         entry.increment(unreadable)) {
        const std::string name = entry->path().filename().string();
        const bool is_file = !entry->is_directory(unreadable);
        if (!name.starts_with('.') && (!is_file || wants_files()))
            entries_.push_back({is_file, name, !is_file && is_study(entry->path())});
    }
    std::ranges::sort(entries_);
}

void Picker::draw_entries() {
    std::optional<Path> entered;
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(entries_.size())); clipper.Step();) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const auto& [is_file, name, study] = entries_[index];
            ImGui::PushID(index);
            const std::string shown = name + (ticked_.contains(name)      ? "   (chosen)"
                                              : study                     ? "   (a study)"
                                              : !is_file && wants_files() ? "/"
                                                                          : "");
            const bool pressed = look::selectable(shown, ticked_.contains(name), ImGuiSelectableFlags_DontClosePopups);
            ImGui::PopID();
            if (pressed && !is_file) entered = Path(typed_) / name;
            if (pressed && wanted_ == Wanted::file) ticked_.clear();
            if (pressed && is_file && ticked_.erase(name) == 0) ticked_.insert(name);
        }
    }
    if (entries_.empty())
        look::hint(wants_files() ? "There is nothing to list here." : "There are no folders in this one.");
    if (entered) go(*entered);
}

void Picker::tick_alike() {
    const Path ending = Path(*ticked_.begin()).extension();
    for (const Entry& entry : entries_) {
        if (entry.is_file && Path(entry.name).extension() == ending) ticked_.insert(entry.name);
    }
}

std::vector<Path> Picker::choice() const {
    std::vector<Path> chosen;
    for (const std::string& name : ticked_) chosen.push_back(Path(typed_) / name);
    std::error_code absent;
    const bool typed_will_do = wants_files() ? std::filesystem::is_regular_file(typed_, absent)
                                             : wanted_ == Wanted::folder || is_study(typed_);
    if (typed_will_do) chosen.emplace_back(typed_);
    return chosen;
}

std::vector<Path> Picker::draw(const char* title, const char* action) {
    if (std::exchange(opening_, false)) ImGui::OpenPopup(title);
    if (!look::begin_dialogue(title)) return {};
    if (look::button("Up")) go(Path(typed_).parent_path());
    ImGui::SameLine();
    if (look::input("##path", typed_, -1)) go(typed_);
    ImGui::BeginChild("entries", {0, look::px(300)}, true, ImGuiWindowFlags_NavFlattened);
    draw_entries();
    ImGui::EndChild();
    const bool chosen = look::button(action, look::Button::primary, !ticked_.empty() || !choice().empty());
    if (wanted_ == Wanted::files) {
        ImGui::SameLine();
        if (look::button("Choose all of this type", look::Button::plain, !ticked_.empty())) tick_alike();
    }
    look::end_dialogue(chosen);
    return chosen ? choice() : std::vector<Path>();
}

}  // namespace stakes

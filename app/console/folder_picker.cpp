#include "app/console/folder_picker.hpp"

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

void FolderPicker::open(const Path& from) {
    opening_ = true;
    go(from);
}

void FolderPicker::go(const Path& folder) {
    typed_ = folder.string();
    entries_.clear();
    std::error_code unreadable;
    for (std::filesystem::directory_iterator entry(folder, unreadable); entry != end(entry);
         entry.increment(unreadable)) {
        const std::string name = entry->path().filename().string();
        if (!name.starts_with('.') && entry->is_directory(unreadable))
            entries_.emplace_back(name, is_study(entry->path()));
    }
    std::ranges::sort(entries_);
}

std::optional<Path> FolderPicker::draw(const char* title, const char* action, bool must_be_study) {
    if (std::exchange(opening_, false)) ImGui::OpenPopup(title);
    if (!look::begin_dialogue(title)) return {};
    const Path here = typed_;
    if (look::button("Up")) go(here.parent_path());
    ImGui::SameLine();
    if (look::input("##path", typed_, -1)) go(typed_);
    ImGui::BeginChild("folders", {0, look::px(300)}, true, ImGuiWindowFlags_NavFlattened);
    std::optional<Path> entered;
    for (const auto& [name, study] : entries_) {
        ImGui::PushID(name.c_str());
        if (look::selectable(study ? name + "   (a study)" : name, false, ImGuiSelectableFlags_DontClosePopups))
            entered = here / name;
        ImGui::PopID();
    }
    if (entries_.empty()) look::hint("There are no folders in this one.");
    ImGui::EndChild();
    if (entered) go(*entered);
    const bool chosen = look::button(action, look::Button::primary, !must_be_study || is_study(typed_));
    look::end_dialogue(chosen);
    return chosen ? std::optional<Path>(typed_) : std::nullopt;
}

}  // namespace stakes

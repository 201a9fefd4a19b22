#include "app/console/reading_form.hpp"

#include <algorithm>

#include "app/console/look.hpp"

namespace stakes {
namespace {

// A role of several columns gains or loses the one that is picked.
std::string with_column(const Role& role, const std::string& before, const std::string& picked) {
    if (!role.numbered || picked.empty()) return picked;
    Names columns = split(before, ',');
    if (std::erase(columns, picked) == 0) columns.push_back(picked);
    return join(columns, ",");
}

// The words that an option takes, or nothing if these will not do.
std::optional<Names> values_for(const Option& option, std::string_view typed) {
    if (option.count == 0) {
        const bool allowed = !typed.empty() && (option.choices.empty() || index_of(option.choices, typed) >= 0);
        return allowed ? std::optional(Names{std::string(typed)}) : std::nullopt;
    }
    Names words = split(typed, ' ');
    std::erase(words, "");
    const auto fits = [&](const std::string& word) {
        return option.admits(to_number(word).value_or(missing), option.whole);
    };
    return std::ssize(words) == option.count && std::ranges::all_of(words, fits) ? std::optional(words) : std::nullopt;
}

}  // namespace

bool ReadingForm::draw_fixes(const Fixes& fixes, Reading& reading) {
    const Fix* chosen = nullptr;
    for (const Fix& fix : fixes) {
        ImGui::PushID(&fix);
        if (look::button("Read it so")) chosen = &fix;
        ImGui::SameLine();
        ImGui::AlignTextToFramePadding();
        look::text(fix.when);
        ImGui::PopID();
    }
    if (chosen != nullptr) reading.add(chosen->flags);
    return chosen != nullptr;
}

bool ReadingForm::draw_roles(const Glimpse& glimpse, Reading& reading) {
    const int across = std::max(1, static_cast<int>(ImGui::GetContentRegionAvail().x / look::px(340)));
    if (!ImGui::BeginTable("roles", std::min(across, 3))) return false;
    Names columns = names_of(glimpse.rows.columns);
    columns.emplace(columns.begin());
    bool changed = false;
    for (const auto& [role, column] : glimpse.roles) {
        ImGui::TableNextColumn();
        ImGui::PushID(role.name.c_str());
        look::label(role.flag_name());
        if (std::string picked = column; look::choice("##column", picked, columns, -look::px(16), "none")) {
            std::erase_if(reading.columns, [&, &own = role](const std::string& flag) {
                return flag.starts_with(own.flag_name() + '=');
            });
            reading.add({column_flag(role.flag_name(), with_column(role, column, picked))});
            changed = true;
        }
        ImGui::PopID();
    }
    ImGui::EndTable();
    return changed;
}

bool ReadingForm::draw_flags(Reading& reading) {
    Flags flags = reading.flags();
    const std::size_t before = flags.size();
    for (std::size_t at = 0; at < flags.size(); ++at) {
        ImGui::PushID(static_cast<int>(at));
        const bool removed = look::button("Remove");
        ImGui::SameLine();
        ImGui::AlignTextToFramePadding();
        look::text(as_typed(flag_words({flags[at]})));
        ImGui::PopID();
        if (removed) flags.erase(flags.begin() + static_cast<std::ptrdiff_t>(at));
    }
    const Options options = reading.options();
    look::choice("##flag", flag_, names_of(options), look::px(170));
    const Option& option = options.at(index_of(names_of(options), flag_));
    ImGui::SameLine();
    look::input("##value", value_, look::px(320));
    ImGui::SameLine();
    const std::optional<Names> values = values_for(option, trim(value_));
    if (look::button("Add", look::Button::plain, values.has_value()) && values) {
        flags.push_back({flag_, *values});
        value_.clear();
    }
    look::hint(option.help + (option.choices.empty() ? "" : ": " + join(option.choices)));
    if (flags.size() == before) return false;
    reading.clear_flags();
    reading.add(flags);
    return true;
}

}  // namespace stakes

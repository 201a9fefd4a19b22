#pragma once

#include <set>

#include "engine/study/reading.hpp"

namespace stakes {

// Edits of a TOML text that leave every other byte, comments included, as it was typed.
// Each throws InputError if the text is laid out in a way that it cannot edit.

// An empty `literal` removes the setting.
std::string with_setting(const std::string& text, const SettingPath& path, const std::string& literal);

// Adds an item, such as a task or a condition, after the last of `list`.
std::string with_item(const std::string& text, const SettingPath& list, const std::string& body);

// Removes a section, or an item of a list, with everything under it.
std::string without_section(const std::string& text, const SettingPath& path);

// Every setting, section and list item that the text holds.
std::set<SettingPath> written_paths(const std::string& text);

// The header of the sections at `path`, such as "task.quiz".
std::string header_of(const SettingPath& path);

}  // namespace stakes

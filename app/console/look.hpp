#pragma once

// The console's typeface, colours and few widgets. Text is always shown as it is, never as a format or an ImGui label.

#include <imgui.h>

#include <functional>
#include <string>

#include "engine/core/strings.hpp"

namespace stakes {

class Texture;

namespace look {

constexpr ImU32 ink = IM_COL32(0x1C, 0x21, 0x28, 255);
constexpr ImU32 soft = IM_COL32(0x59, 0x62, 0x6E, 255);
constexpr ImU32 accent = IM_COL32(0x00, 0x6B, 0xA8, 255);
constexpr ImU32 warning = IM_COL32(0xA8, 0x52, 0x00, 255);
constexpr ImU32 danger = IM_COL32(0xB4, 0x23, 0x18, 255);
constexpr ImU32 good = IM_COL32(0x06, 0x76, 0x47, 255);
constexpr ImU32 white = IM_COL32_WHITE;
constexpr ImU32 sidebar = IM_COL32(0x18, 0x20, 0x2B, 255);

enum class Face { body, small, strong, heading, title };

// `scale` enlarges everything. `density` is pixels per window unit.
void set_up(float scale, float density);
// A length at the current scale.
float px(float length);

void text(std::string_view words, Face face = Face::body, ImU32 colour = ink);
void hint(std::string_view words);
void title(std::string_view words, std::string_view subtitle = {});
void heading(std::string_view words);
void notice(std::string_view words, ImU32 colour);
void gap(float height = 8);
// What a page says when it has nothing to show yet.
void empty_state(std::string_view headline, std::string_view advice);

enum class Button { plain, primary, dangerous };
bool button(const char* label, Button kind = Button::plain, bool enabled = true);
// Stays on the line before if there is room for a button of this label.
void beside(const char* label);
bool selectable(std::string_view words, bool selected, ImGuiSelectableFlags flags = 0);

// With more than one line, Enter starts a new one. Returns whether the text changed.
bool input(const char* id, std::string& value, float width, int lines = 1, const char* placeholder = "");
bool choice(const char* id, std::string& value, const Names& options, float width, const char* when_empty = "");
void label(std::string_view words);  // in a column before a field
void picture(const Texture& texture, float width);

// Within a tab bar. Its body scrolls.
void tab(const std::string& title, const std::function<void()>& body, bool bring_forward = false);

// Shown after ImGui::OpenPopup(title). The end adds Cancel beside the last button.
bool begin_dialogue(const char* title);
void end_dialogue(bool close);

}  // namespace look
}  // namespace stakes

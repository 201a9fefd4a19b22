#include "engine/core/keys.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace stakes {
namespace {

constexpr int letter_a = 4;
constexpr int letter_z = 29;
constexpr int keypad_1 = 89;
constexpr int keypad_0 = 98;

constexpr std::array<std::pair<int, std::string_view>, 19> named_keys{{
    {40, "Enter"}, {44, "Space"},      {43, "Tab"},         {51, ";"},           {54, ","},
    {55, "."},     {56, "/"},          {79, "Right"},       {80, "Left"},        {81, "Down"},
    {82, "Up"},    {224, "Left Ctrl"}, {225, "Left Shift"}, {228, "Right Ctrl"}, {229, "Right Shift"},
    {47, "["},     {48, "]"},          {45, "-"},           {52, "'"},
}};

}  // namespace

int digit_of(Key key) {
    const int code = static_cast<int>(key);
    if (key >= Key::digit_1 && key <= Key::digit_0) return (code - static_cast<int>(Key::digit_1) + 1) % 10;
    return code >= keypad_1 && code <= keypad_0 ? (code - keypad_1 + 1) % 10 : -1;
}

bool types_character(Key key) {
    const auto within = [code = static_cast<int>(key)](int first, int last) { return code >= first && code <= last; };
    const bool punctuation = within(static_cast<int>(Key::space), 56) || within(100, 100) || within(133, 137);
    return within(letter_a, static_cast<int>(Key::digit_0)) || punctuation || within(84, 87) ||
           within(keypad_1, static_cast<int>(Key::keypad_point));
}

std::string key_name(Key key) {
    const int code = static_cast<int>(key);
    if (code >= letter_a && code <= letter_z) return {static_cast<char>('A' + code - letter_a)};
    if (digit_of(key) >= 0) return fmt::format("{}{}", code >= keypad_1 ? "Keypad " : "", digit_of(key));
    if (key == Key::click) return "Click";
    if (is_button(key)) return fmt::format("Button {}", code - static_cast<int>(Key::click));
    for (const auto& [usage, name] : named_keys) {
        if (usage == code) return std::string(name);
    }
    return {};
}

Key key_named(std::string_view name) {
    for (const Key key : bindable_keys()) {
        if (key_name(key) == name) return key;
    }
    return Key::none;
}

std::vector<Key> bindable_keys() {
    std::vector<Key> keys;
    for (int code = letter_a; code <= static_cast<int>(Key::digit_0); ++code) keys.push_back(static_cast<Key>(code));
    for (const auto& entry : named_keys) keys.push_back(static_cast<Key>(entry.first));
    for (int code = keypad_1; code <= keypad_0; ++code) keys.push_back(static_cast<Key>(code));
    for (int button = 0; button < most_buttons; ++button) keys.push_back(button_key(button));
    return keys;
}

std::vector<std::string> bindable_key_names() {
    std::vector<std::string> names;
    for (const Key key : bindable_keys()) names.push_back(key_name(key));
    return names;
}

}  // namespace stakes

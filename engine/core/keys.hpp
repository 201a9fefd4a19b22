#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stakes {

// A key by its position (its USB HID usage, as in SDL's scancodes), the mouse button, or a game pad's button.
enum class Key : std::uint16_t {
    none = 0,
    n = 17,
    y = 28,
    digit_1 = 30,
    digit_0 = 39,
    enter = 40,
    escape = 41,
    backspace = 42,
    space = 44,
    right = 79,
    left = 80,
    down = 81,
    up = 82,
    keypad_minus = 86,
    keypad_point = 99,
    typed = 510,    // no key: a character, as the keyboard's layout or an input method gave it
    shifted = 511,  // no key: it comes just before one that is pressed with Shift or AltGr
    click = 512,
    button_1 = 513,
};

constexpr int most_buttons = 32;

constexpr Key button_key(int index) { return static_cast<Key>(static_cast<int>(Key::button_1) + index); }
constexpr bool is_button(Key key) { return key >= Key::button_1; }

// The digit on the key, in the top row or on the keypad, or -1.
int digit_of(Key key);
bool types_character(Key key);

// Names are those of a US keyboard, whatever the local layout prints on the key.
std::string key_name(Key key);
Key key_named(std::string_view name);  // Key::none if there is none

// The keys that a study may bind.
std::vector<Key> bindable_keys();
std::vector<std::string> bindable_key_names();

}  // namespace stakes

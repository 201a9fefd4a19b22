#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stakes {

using Names = std::vector<std::string>;

std::string_view trim(std::string_view text);

// The form in which two spellings of one name are equal: without case, spaces or Unicode variants.
std::string fold(std::string_view name);

std::string join(std::span<const std::string> items, std::string_view separator = ", ");
Names split(std::string_view text, char separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

// Replaces each {name} in participants' wording.
std::string fill(std::string text, std::initializer_list<std::pair<std::string_view, std::string>> values);

// "Did you mean x?" if a choice is a slip away from `typed`; otherwise the list of choices.
std::string suggest(std::string_view typed, std::span<const std::string> choices);

// With U+FFFD for each byte or character that could steer a terminal. Tabs and line feeds stay.
std::string printable(std::string_view text);

// Broken at spaces into lines of at most `width` bytes, each after `indent`.
std::string wrapped(std::string_view text, std::size_t width, std::string_view indent);

// The first few, and how many more there are.
std::string some_of(const Names& names);

// "1 trial", "2 trials".
std::string counted(std::size_t count, std::string_view noun);

// Up to `decimals` places, without trailing zeros or an exponent.
std::string plain(double number, int decimals = 6);

std::optional<double> to_number(std::string_view text);

std::string to_utf8(char32_t letter);
std::string without_last_letter(std::string text);

// Safe as a file name, an SQL name and a TOML key.
bool is_plain_name(std::string_view name);

// The position of `name`, or -1.
int index_of(std::span<const std::string> names, std::string_view name);

// Appends each of `more` that is not there yet.
void add_missing(Names& names, const Names& more);

// An enum that is stored or typed lists its spellings, in order, in a function spellings(Enum) beside it.
template <class Enum>
concept Spelt = std::is_enum_v<Enum> && requires(Enum value) { spellings(value); };

template <Spelt Enum>
constexpr std::string_view name_of(Enum value) {
    return spellings(value)[static_cast<std::size_t>(value)];
}

template <Spelt Enum>
std::optional<Enum> named(std::string_view name) {
    const auto names = spellings(Enum());
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names[index] == name) return static_cast<Enum>(index);
    }
    return {};
}

template <class Items>
Names names_of(const Items& items) {
    Names names;
    for (const auto& item : items) names.emplace_back(item.name);
    return names;
}

}  // namespace stakes

#include "engine/core/strings.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>
#include <numeric>

namespace stakes {
namespace {

using GlibText = std::unique_ptr<char, decltype(&g_free)>;

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 1; at < row.size(); ++at) {
            const std::size_t swapped = diagonal + (letter == to[at - 1] ? 0 : 1);
            diagonal = std::exchange(row[at], std::min({row[at] + 1, row[at - 1] + 1, swapped}));
        }
    }
    return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
    const auto first = text.find_first_not_of(" \t\r\n");
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string fold(std::string_view name) {
    const GlibText valid(g_utf8_make_valid(std::string(name).c_str(), -1), g_free);
    const GlibText normal(g_utf8_normalize(valid.get(), -1, G_NORMALIZE_NFKC), g_free);
    std::string folded = GlibText(g_utf8_casefold(normal.get(), -1), g_free).get();
    std::erase_if(folded, [](char letter) { return g_ascii_isspace(letter); });
    return folded;
}

std::string join(std::span<const std::string> items, std::string_view separator) {
    return fmt::to_string(fmt::join(items, separator));
}

Names split(std::string_view text, char separator) {
    Names parts;
    for (std::size_t from = 0; from < text.size();) {
        const std::size_t to = std::min(text.find(separator, from), text.size());
        parts.emplace_back(text.substr(from, to - from));
        from = to + 1;
    }
    return parts;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string fill(std::string text, std::initializer_list<std::pair<std::string_view, std::string>> values) {
    // Among right-to-left letters, which start with these bytes, -10 would read 10- unless it is isolated.
    const bool isolate = std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0xD6 && byte <= 0xDF; });
    for (const auto& [name, value] : values)
        text = replace_all(std::move(text), fmt::format("{{{}}}", name), isolate ? "\u2068" + value + "\u2069" : value);
    return text;
}

std::string suggest(std::string_view typed, std::span<const std::string> choices) {
    const std::string slip = fold(typed.substr(0, 100));
    const auto distance = [&](const std::string& choice) { return edit_distance(slip, fold(choice)); };
    const auto nearest = std::ranges::min_element(choices, {}, distance);
    if (nearest == choices.end()) return "There is none to choose from.";
    if (distance(*nearest) <= std::max<std::size_t>(1, (slip.size() + 1) / 3))
        return fmt::format("Did you mean {}?", *nearest);
    constexpr std::size_t most = 40;
    return fmt::format("Use one of: {}{}", join(choices.first(std::min(choices.size(), most))),
                       choices.size() > most ? ", …" : ".");
}

std::string printable(std::string_view text) {
    const GlibText valid(g_utf8_make_valid(text.empty() ? "" : text.data(), std::ssize(text)), g_free);
    std::string shown;
    for (const char* at = valid.get(); *at != '\0'; at = g_utf8_next_char(at)) {
        const bool steers = *at != '\n' && *at != '\t' && g_unichar_iscntrl(g_utf8_get_char(at)) == TRUE;
        shown += steers ? "\uFFFD" : std::string_view(at, g_utf8_next_char(at));
    }
    return shown;
}

std::string wrapped(std::string_view text, std::size_t width, std::string_view indent) {
    std::string lines;
    while (!text.empty()) {
        const std::size_t cut = text.size() <= width ? text.size() : std::min(text.rfind(' ', width), text.size());
        lines += fmt::format("{}{}\n", indent, text.substr(0, cut));
        text.remove_prefix(std::min(text.size(), cut + 1));
    }
    return lines;
}

std::string some_of(const Names& names) {
    constexpr std::size_t most = 8;
    if (names.size() <= most) return join(names);
    return fmt::format("{} and {} more", join(std::span(names).first(most)), names.size() - most);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string plain(double number, int decimals) {
    std::string text = fmt::format("{:.{}f}", number, decimals);
    if (text.find('.') != std::string::npos) {
        text.erase(text.find_last_not_of('0') + 1);
        if (text.ends_with('.')) text.pop_back();
    }
    return text == "-0" ? "0" : text;
}

std::optional<double> to_number(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return {};
    return number;
}

std::string to_utf8(char32_t letter) {
    std::array<char, 6> bytes{};
    return {bytes.data(), static_cast<std::size_t>(g_unichar_to_utf8(letter, bytes.data()))};
}

std::string without_last_letter(std::string text) {
    if (!text.empty()) text.resize(g_utf8_prev_char(text.c_str() + text.size()) - text.c_str());
    return text;
}

bool is_plain_name(std::string_view name) {
    return !name.empty() && name.size() <= 40 && g_ascii_isalnum(name[0]) && std::ranges::all_of(name, [](char letter) {
        return g_ascii_isalnum(letter) || letter == '_' || letter == '-';
    });
}

void add_missing(Names& names, const Names& more) {
    for (const std::string& name : more) {
        if (index_of(names, name) < 0) names.push_back(name);
    }
}

int index_of(std::span<const std::string> names, std::string_view name) {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

}  // namespace stakes

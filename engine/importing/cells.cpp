#include "engine/importing/cells.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace stakes {
namespace {

Names canonical_codes(const Names& codes) {
    Names all{"", "na", "nan", "n/a", "none", "null", "<na>", "#n/a", "undefined", "[]"};
    std::ranges::transform(codes, std::back_inserter(all), canonical);
    return all;
}

// Whether the marks stand where a thousands separator would, as in 1,250 or 12,500,000.
bool could_group(std::string_view text, char mark) {
    text = text.substr(std::min(text.find_first_not_of("+-"), text.size()));
    text = text.substr(0, text.find(mark == ',' ? '.' : ','));
    const Names groups = split(text, mark);
    return groups.size() > 1 && !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
           std::all_of(groups.begin() + 1, groups.end(), [](const std::string& group) { return group.size() == 3; });
}

// Without spaces or a sign of money, and with a plain minus.
std::string tidied(const std::string& text) {
    std::string plain = replace_all(fold(text), "−", "-");
    for (const std::string_view money : {"$", "€", "£", "¥"}) plain = replace_all(std::move(plain), money, "");
    return plain;
}

// The mark, or the level that could be read with either.
std::variant<char, int> decimal_mark(const Column& column, const NumberStyle& style, const Names& blanks) {
    if (!style.decimal.empty()) return style.decimal == "comma" ? ',' : '.';
    int doubtful = -1;
    for (int level = 0; level < std::ssize(column.levels()); ++level) {
        const std::string& written = column.levels()[level];
        if (!style.needed[level] || written.find_first_of(".,") == std::string::npos) continue;
        if (index_of(blanks, canonical(written)) >= 0) continue;
        const std::string text = tidied(written);
        const char mark = text[text.find_last_of(".,")];
        const char other = mark == ',' ? '.' : ',';
        if (std::ranges::count(text, mark) > 1) return other;
        if (!could_group(text, mark) || text.find(other) != std::string::npos) return mark;
        if (doubtful < 0 && (mark == ',' || style.semicolons)) doubtful = level;
    }
    if (doubtful < 0) return '.';
    return doubtful;
}

std::variant<double, NoNumber::Why> number_in(const std::string& written, char mark, const Names& blanks) {
    if (index_of(blanks, canonical(written)) >= 0) return missing;
    std::string text = tidied(written);
    const char thousands = mark == ',' ? '.' : ',';
    if (could_group(text, thousands)) std::erase(text, thousands);
    const bool mixed = text.find(thousands) != std::string::npos;
    std::ranges::replace(text, ',', '.');
    const auto number = text == "true" ? 1 : text == "false" ? 0 : to_number(text);
    if (!number) return NoNumber::Why::word;
    if (mixed) return NoNumber::Why::other_mark;
    return *number;
}

}  // namespace

std::string canonical(const std::string& text) {
    const auto number = to_number(replace_all(replace_all(text, "−", "-"), ",", "."));
    return number ? Value(*number).text() : fold(text);
}

bool is_blank_code(const std::string& text) {
    return !to_number(text) && index_of(canonical_codes({}), fold(text)) >= 0;
}

std::optional<double> loose_number(const std::string& text) { return to_number(canonical(tidied(text))); }

double yes_or_no(const std::string& text) {
    const std::string word = canonical(text);
    if (word == "1" || word == "true" || word == "yes" || word == "y") return 1;
    return word == "0" || word == "false" || word == "no" || word == "n" ? 0 : missing;
}

Cells read_labels(const Column& column, const Names& codes) {
    const Names blanks = canonical_codes(codes);
    std::unordered_map<std::string, int> first_level;
    Cells cells{&column};
    for (int level = 0; const std::string& text : column.levels()) {
        const std::string key = canonical(text);
        const int first = first_level.emplace(key, level++).first->second;
        const bool blank = index_of(blanks, key) >= 0;
        cells.kinds.push_back(blank ? -1 : first);
        cells.by_level.push_back(blank ? Value() : to_number(key) ? key : column.levels()[first]);
    }
    return cells;
}

Cells read_exactly(const Column& column) {
    Cells cells{&column, Row(column.levels().begin(), column.levels().end()), std::vector<int>(column.levels().size())};
    std::iota(cells.kinds.begin(), cells.kinds.end(), 0);
    return cells;
}

std::variant<Cells, NoNumber> read_numbers(const Column& column, const NumberStyle& style) {
    const Names blanks = canonical_codes(style.codes);
    const auto found = decimal_mark(column, style, blanks);
    if (const int* level = std::get_if<int>(&found)) return NoNumber{*level, NoNumber::Why::either_mark};
    const char mark = std::get<char>(found);
    Cells cells{&column};
    cells.by_level.reserve(column.levels().size());
    for (int level = 0; level < std::ssize(column.levels()); ++level) {
        const std::string& text = column.levels()[level];
        const auto plain = mark == '.' && style.codes.empty() ? to_number(text) : std::nullopt;
        auto read = plain ? *plain : number_in(text, mark, blanks);
        if (const double* number = std::get_if<double>(&read); number != nullptr && std::abs(*number) > 1e15)
            read = NoNumber::Why::too_large;
        const auto* why = std::get_if<NoNumber::Why>(&read);
        if (why != nullptr && style.needed[level]) return NoNumber{level, *why};
        cells.by_level.emplace_back(why != nullptr ? missing : std::get<double>(read));
    }
    return cells;
}

Cells read_if_numbers(const Column& column, const std::string& decimal, bool semicolons) {
    auto read = read_numbers(column, {{}, decimal, semicolons, std::vector<bool>(column.levels().size(), true)});
    return std::holds_alternative<Cells>(read) ? std::get<Cells>(std::move(read)) : Cells();
}

}  // namespace stakes

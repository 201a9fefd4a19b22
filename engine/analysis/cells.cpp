#include "engine/analysis/cells.hpp"

#include <algorithm>
#include <map>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

std::string canonical(const std::string& text) {
    const auto number = to_number(replace_all(replace_all(text, "−", "-"), ",", "."));
    return number ? Value(*number).text() : fold(text);
}

Names blank_codes(const ImportOptions& options) {
    Names codes{"", "na", "nan", "n/a", "none", "null", "<na>", "#n/a", "undefined", "[]"};
    std::ranges::transform(options.missing, std::back_inserter(codes), canonical);
    return codes;
}

// Whether the marks stand where a thousands separator would, as in 1,250 or 12,500,000.
bool could_group(std::string_view text, char mark) {
    text = text.substr(std::min(text.find_first_not_of("+-"), text.size()));
    text = text.substr(0, text.find(mark == ',' ? '.' : ','));
    const Names groups = split(text, mark);
    return groups.size() > 1 && !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
           std::all_of(groups.begin() + 1, groups.end(), [](const std::string& group) { return group.size() == 3; });
}

char decimal_mark(const Column& column, const Names& texts, const ImportOptions& options, bool semicolons,
                  const std::function<std::string(int)>& place) {
    if (!options.decimal.empty()) return options.decimal == "comma" ? ',' : '.';
    int doubtful = -1;
    for (int level = 0; level < std::ssize(texts); ++level) {
        const auto last = texts[level].find_last_of(".,");
        if (last == std::string::npos) continue;
        const char mark = texts[level][last];
        const char other = mark == ',' ? '.' : ',';
        if (std::ranges::count(texts[level], mark) > 1) return other;
        if (!could_group(texts[level], mark) || texts[level].find(other) != std::string::npos) return mark;
        if (doubtful < 0 && (mark == ',' || semicolons)) doubtful = level;
    }
    if (doubtful < 0) return '.';
    refuse(
        "{}: the {} {} could have decimals or be in the thousands. Say which mark is the decimal one with --decimal "
        "comma or --decimal point.",
        place(doubtful), column.name, texts[doubtful]);
}

}  // namespace

Row read_labels(const Column& column, const ImportOptions& options) {
    const Names blanks = blank_codes(options);
    std::map<std::string, std::string> first_spelling;
    Row labels;
    for (const std::string& text : column.levels()) {
        const std::string key = canonical(text);
        labels.push_back(index_of(blanks, key) >= 0
                             ? Value()
                             : first_spelling.emplace(key, to_number(key) ? key : text).first->second);
    }
    return labels;
}

Row read_numbers(const Column& column, const ImportOptions& options, bool semicolons,
                 const std::function<std::string(int)>& place) {
    const Names blanks = blank_codes(options);
    Names texts;
    for (const std::string& text : column.levels()) {
        const bool blank = (!options.missing.empty() || !to_number(text)) && index_of(blanks, canonical(text)) >= 0;
        texts.push_back(blank ? "" : replace_all(to_number(text) ? text : fold(text), "−", "-"));
    }
    const char mark = decimal_mark(column, texts, options, semicolons, place);
    const char thousands = mark == ',' ? '.' : ',';
    Row numbers;
    for (std::string& text : texts) {
        if (could_group(text, thousands)) std::erase(text, thousands);
        const bool mixed = text.find(thousands) != std::string::npos;
        std::ranges::replace(text, ',', '.');
        const auto number = text == "true" ? 1 : text == "false" ? 0 : to_number(text);
        if (!text.empty() && (!number || mixed || std::abs(*number) > 1e15)) {
            const auto level = static_cast<int>(numbers.size());
            refuse("{0}: the {1} \"{2}\" {3}", place(level), column.name, column.levels()[level],
                   number && !mixed ? "is beyond the limit of 10^15"
                   : number         ? "has another decimal mark than the rest of its column"
                            : "is not a number. Delete the row if it is no trial; if this marks an empty cell, say so "
                              "with --missing CODE.");
        }
        numbers.emplace_back(number.value_or(missing));
    }
    return numbers;
}

}  // namespace stakes

#include "engine/importing/interpreting.hpp"

#include <algorithm>

namespace stakes {
namespace {

// The code for a missed answer is an ordinary number in another column if it is small, as -1 is, or has neighbours, as
// trial 99 does.
bool is_ordinary_in(const Column& column, const std::string& code) {
    constexpr double least_odd_code = 99;
    constexpr double neighbourhood = 5;  // neighbours lie within a fifth of it
    const double number = to_number(code).value_or(missing);
    return std::abs(number) < least_odd_code || std::ranges::any_of(column.levels(), [&](const std::string& cell) {
               const double gap = std::abs(to_number(cell).value_or(missing) - number);
               return gap > 0 && gap < std::abs(number) / neighbourhood;
           });
}

std::vector<bool> levels_on_trials(const Source& source, const Column& column) {
    std::vector<bool> found(column.levels().size());
    for (std::size_t row = 0; row < source.rows(); ++row) {
        if (source.is_trial[row] && !column.empty(row)) found[column.level(row)] = true;
    }
    return found;
}

// By the role's usual words, or by a number in it, as in "10 points".
double likely_number(const std::string& word, const Role& role) {
    for (const auto& [words, number] : role.usual_words) {
        if (is_among(bare(word), words)) return number;
    }
    const auto first = word.find_first_of("-0123456789");
    if (first == std::string::npos) return missing;
    return to_number(word.substr(first, word.find_last_of("0123456789") + 1 - first)).value_or(missing);
}

// People repeat what went well.
double share_repeated_after(const Source& source, const Column& column, const std::string& word) {
    const Column& response = *source.of(source.response().name);
    const int level = index_of(column.levels(), word);
    Sample repeated;
    for (std::size_t row = 1; row < source.rows(); ++row) {
        if (column.level(row - 1) == level && source.is_trial[row])
            repeated.push_back(response.level(row) == response.level(row - 1) ? 1 : 0);
    }
    return mean(repeated);
}

Fix recoding_fix(const Column& column, const Names& words, const Sample& numbers) {
    Names changes;
    Names said;
    for (std::size_t at = 0; at < words.size(); ++at) {
        changes.push_back(words[at] + '=' + plain(numbers[at]));
        said.push_back(words[at] + " is " + plain(numbers[at]));
    }
    return {"If " + some_of(said), {recode_flag(column.name, changes)}};
}

Fixes fixes_for_words(const Source& source, const Role& role, const NumberStyle& style, const std::string& first_word) {
    constexpr std::size_t most_words = 24;
    const Column& column = *source.of(role.name);
    if (role.name == "trial") return {rows_as_they_stand()};
    Names words;
    bool any_number = false;
    const Cells labels = read_labels(column, style.codes);
    for (int level = 0; level < std::ssize(column.levels()) && words.size() <= most_words; ++level) {
        const std::string& text = column.levels()[level];
        const bool is_number = to_number(canonical(text)).has_value();
        any_number = any_number || (style.needed[level] && is_number);
        const bool is_new = labels.kinds[level] == level || fold(text) == "none";
        if (style.needed[level] && is_new && !is_number) words.push_back(text);
    }
    Sample numbers;
    for (const std::string& word : words) numbers.push_back(likely_number(word, role));
    const auto is_unknown = [](double number) { return std::isnan(number); };
    const bool all_known = words.size() <= most_words && std::ranges::none_of(numbers, is_unknown);
    const bool is_pair = words.size() == 2 && !any_number && !role.usual_words.empty();
    Fixes fixes;
    if (is_pair && (!all_known || numbers[0] == numbers[1] || std::ranges::min(numbers) == -1)) {
        const bool first_is_better =
            all_known && numbers[0] != numbers[1]
                ? numbers[0] > numbers[1]
                : share_repeated_after(source, column, words[0]) > share_repeated_after(source, column, words[1]);
        if (!first_is_better) std::swap(words[0], words[1]);
        fixes = {recoding_fix(column, words, {1, 0}),
                 recoding_fix(column, words, all_known ? Sample{1, -1} : Sample{0, 1})};
    } else if (all_known && !words.empty()) {
        fixes = {recoding_fix(column, words, numbers)};
    }
    if (any_number || words.size() > 2) fixes.push_back({"If it marks an empty cell", {{"--missing", {first_word}}}});
    if (!source.reading->names(role.name))
        fixes.push_back({fmt::format("If this column is not the {}", role.name), {ignore_flag(column.name)}});
    return fixes;
}

[[noreturn]] void explain(const NoNumber& fault, const Source& source, const Role& role, const NumberStyle& style) {
    const Column& column = *source.of(role.name);
    const std::string& text = column.levels()[fault.level];
    const std::string what =
        fmt::format("{}: the {} \"{}\"", source.place(source.first_row_of(column, fault.level)), role.name, text);
    if (fault.why == NoNumber::Why::too_large) refuse("{} is beyond the limit of 10^15", what);
    if (fault.why == NoNumber::Why::other_mark) refuse("{} has another decimal mark than the rest of its column", what);
    if (fault.why == NoNumber::Why::word)
        doubt(fixes_for_words(source, role, style, text), "{} is not a number.", what);
    doubt({{"If the decimal mark is a comma", {{"--decimal", {"comma"}}}},
           {"If it is a point", {{"--decimal", {"point"}}}}},
          "{} could have decimals or be in the thousands.", what);
}

void interpret(Source& source, const Role& role) {
    const Column& column = *source.of(role.name);
    if (describes_person(role.name) && role.holds == Role::Holds::labels) {
        Cells cells = read_exactly(column);
        const Cells labels = role.name == "condition" ? read_labels(column) : Cells();
        for (std::size_t level = 0; level < labels.kinds.size(); ++level) {
            if (labels.kinds[level] >= 0)
                std::tie(cells.by_level[level], cells.kinds[level]) =
                    std::tie(labels.by_level[level], labels.kinds[level]);
        }
        source.meanings[role.name] = std::move(cells);
        return;
    }
    NumberStyle style{source.reading->missing, source.reading->decimal, source.semicolons};
    if (!role.response)
        std::erase_if(style.codes, [&](const std::string& code) { return is_ordinary_in(column, code); });
    if (role.holds == Role::Holds::labels) return void(source.meanings[role.name] = read_labels(column, style.codes));
    style.needed = levels_on_trials(source, column);
    auto read = read_numbers(column, style);
    if (Cells* cells = std::get_if<Cells>(&read)) return void(source.meanings[role.name] = std::move(*cells));
    if (!role.dispensable || source.reading->names(role.name)) explain(std::get<NoNumber>(read), source, role, style);
    const int level = std::get<NoNumber>(read).level;
    source.remarks.push_back(fmt::format("Column {} was set aside, because \"{}\" at {} is not clearly a number.",
                                         column.name, column.levels()[level],
                                         source.place(source.first_row_of(column, level))));
    source.set_aside(role.name);
}

}  // namespace

void interpret_roles(Source& source) {
    for (const Role& role : source.roles) {
        if (source.of(role.name) != nullptr && !source.meanings.contains(role.name)) interpret(source, role);
    }
}

}  // namespace stakes

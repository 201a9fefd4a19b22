#pragma once

#include <functional>

#include "engine/importing/doubt.hpp"
#include "engine/table/table.hpp"

namespace stakes {

// A column of someone's text, with what each of its distinct texts means.
struct Cells {
    const Column* column = nullptr;
    Row by_level;
    std::vector<int> kinds;  // of labels, by level: equal for equal meanings, and -1 for none

    explicit operator bool() const { return column != nullptr; }
    const Value& operator[](std::size_t row) const {
        static const Value none;
        return column == nullptr || column->empty(row) ? none : by_level[column->level(row)];
    }
    int kind(std::size_t row) const { return column == nullptr || column->empty(row) ? -1 : kinds[column->level(row)]; }
};

// The form in which two spellings of a value are equal: without case, and with 1.0 as 1.
std::string canonical(const std::string& text);
// NA, NaN, None and the like.
bool is_blank_code(const std::string& text);
// With a point or a comma for decimals, and any sign of money.
std::optional<double> loose_number(const std::string& text);
// 1 for yes and true, 0 for no and false, and otherwise NaN.
double yes_or_no(const std::string& text);

// Blanks and `codes` become empty. Spellings of one value become the first of them.
Cells read_labels(const Column& column, const Names& codes = {});
// Each text as it is: 007 is not 7, and someone's initials may be NA.
Cells read_exactly(const Column& column);

struct NumberStyle {
    Names codes;          // for an empty cell
    std::string decimal;  // "point" or "comma", if the user said
    bool semicolons = false;
    std::vector<bool> needed;  // by level; any other that is no number is empty
};

// A needed text that is not a number.
struct NoNumber {
    enum class Why { word, too_large, other_mark, either_mark };

    int level = 0;
    Why why = Why::word;
};

// Reads decimal points or commas, whichever the column shows.
std::variant<Cells, NoNumber> read_numbers(const Column& column, const NumberStyle& style);
// Without a column, unless every cell is a number or blank.
Cells read_if_numbers(const Column& column, const std::string& decimal, bool semicolons = false);

}  // namespace stakes

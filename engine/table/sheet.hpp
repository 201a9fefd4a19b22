#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "engine/core/strings.hpp"

namespace stakes {

constexpr int most_title_lines = 100;
constexpr std::size_t most_columns = 10'000;

// Gets one trimmed cell for each column.
using TakeRow = std::function<void(std::span<const std::string_view> cells, int line)>;

// A table of text in someone's file, whatever its format.
struct Sheet {
    std::string name;  // for messages
    Names columns;
    std::function<void(const TakeRow&)> read;
    int header_line = 1;
    std::size_t most_rows = 0;  // if that is known beforehand
    bool semicolons = false;    // so a comma is likely to be a decimal mark
    bool records = false;       // it counts records, and not lines
};

using KnownName = std::function<bool(std::string_view)>;

// The header is the first line to reach the highest score: by its known names, or else by its width.
using HeaderScore = std::pair<int, std::size_t>;
HeaderScore header_score(std::span<const std::string_view> cells, const KnownName& known);

// Whether a row is neither empty nor the header again.
bool holds_data(std::span<const std::string_view> cells, const Names& header);

}  // namespace stakes

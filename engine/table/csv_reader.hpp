#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "engine/core/strings.hpp"

namespace stakes {

// Where a table starts in a file as people save it: under any title rows, and with any usual separator.
struct CsvHeader {
    char separator = ',';
    int line = 1;
    Names names;
};

// The header is the early line with the most names that `known` accepts.
CsvHeader find_header(std::string_view text, const std::function<bool(std::string_view)>& known);

// Calls `row` with one trimmed cell per header name. Empty rows and repeats of the header are passed over.
void read_rows(std::string_view text, const CsvHeader& header, std::string_view file,
               const std::function<void(std::span<const std::string_view> cells, int line)>& row);

}  // namespace stakes

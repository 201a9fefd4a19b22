#pragma once

#include "engine/core/files.hpp"
#include "engine/table/sheet.hpp"

namespace stakes {

constexpr std::uintmax_t most_unpacked_bytes = 1024 * megabyte;

struct Worksheet {
    std::string title;
    Sheet sheet;
};

// Those of an .xlsx file that hold anything. Cells are as stored, and not as formatted: a date is its serial number.
std::vector<Worksheet> read_workbook(const Path& file, const KnownName& known);

}  // namespace stakes

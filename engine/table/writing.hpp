#pragma once

#include <string>

#include "engine/table/table.hpp"

namespace stakes {

// Text that a spreadsheet would run as a formula gets a leading apostrophe, which unguard() takes off again.
std::string to_csv(const Table& table);
std::string_view unguard(std::string_view cell);

// As BIDS and hBayesDM read it: tabs, and n/a for an empty cell.
std::string to_tsv(const Table& table);

// Aligned and rounded for a terminal, without columns that are wholly empty.
std::string to_aligned(const Table& table, std::string_view indent = {});
std::vector<const Column*> filled_columns(const Table& table);

// A cell rounded for reading. Columns named p or p_* hold probabilities.
std::string readable(const Column& column, std::size_t row);

}  // namespace stakes

#pragma once

#include "engine/table/sheet.hpp"

namespace stakes {

constexpr std::size_t most_json_nesting = 64;

// A row for each record of a list, with nested names joined by a dot. Values outside the list go to all of its records.
// If the records each hold a list with more known names than their own, as people hold trials, its items are the rows.
// With `by_line`, each line is a record or a list of its own.
Sheet json_sheet(std::string name, std::string_view text, bool by_line, const KnownName& known);

}  // namespace stakes

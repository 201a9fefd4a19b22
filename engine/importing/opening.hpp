#pragma once

#include "engine/importing/reading.hpp"
#include "engine/table/sheet.hpp"

namespace stakes {

// The tables of a file, in the format that its name gives: one, unless --sheet names several. Throws InputError for a
// format that is not read.
std::vector<Sheet> open_sheets(const Path& file, const Reading& reading, const KnownName& known);

// With --sheet left aside, since that is for the trials.
Sheet open_sheet(const Path& file, Reading reading, const KnownName& known);

}  // namespace stakes

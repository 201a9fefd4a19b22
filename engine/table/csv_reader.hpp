#pragma once

#include "engine/table/sheet.hpp"

namespace stakes {

// A table as people save it: under any title rows, and with any usual separator. It has no columns if `text` is empty.
Sheet csv_sheet(std::string name, std::string text, const KnownName& known);

}  // namespace stakes

#pragma once

#include <functional>

#include "engine/analysis/experiment.hpp"

namespace stakes {

// What each distinct text of an imported column means, by level.

// Blanks, NA and the like become empty. Spellings that differ only in case, or as 1 and 1.0 do, become the first of
// them.
Row read_labels(const Column& column, const ImportOptions& options);

// Reads decimal points or commas, whichever the column shows. Throws InputError for text that is no number, and for a
// column such as 1,250 that could be read two ways. `place` gives FILE:LINE of a level's first cell.
Row read_numbers(const Column& column, const ImportOptions& options, bool semicolons,
                 const std::function<std::string(int level)>& place);

}  // namespace stakes

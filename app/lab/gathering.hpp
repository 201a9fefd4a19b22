#pragma once

#include "app/lab/selection.hpp"

namespace stakes {

// Reads the designs and trials of the sessions that `selection` has not left out, into a dataset for each task.
void gather_datasets(const Lab& lab, Store& store, const SelectionOptions& options, Selection& selection);

}  // namespace stakes

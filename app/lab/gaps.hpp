#pragma once

#include "app/lab/selection.hpp"

namespace stakes {

// What is learnt may not outlast an interruption of this length.
constexpr double long_gap_hours = 1;

// "3 hours" or "2 days".
std::string gap_text(double hours);

// Marks the people who were away for that long in the middle of a task that is learnt, and says so.
void mark_long_gaps(Store& store, Selection& selection);

}  // namespace stakes

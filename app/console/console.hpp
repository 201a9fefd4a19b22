#pragma once

#include "app/lab/lab.hpp"

namespace stakes {

// Opens the experimenter's console on a study, or on the last one used, and returns when its window is closed.
void run_console(const Lab& lab, const Path& folder);

}  // namespace stakes

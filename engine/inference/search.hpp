#pragma once

#include "engine/inference/landscape.hpp"

namespace stakes::inference {

// Looks for the global maximum, which is then the highest point visited.
void find_peak(Landscape& landscape);

}  // namespace stakes::inference

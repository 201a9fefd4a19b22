#pragma once

#include "engine/inference/landscape.hpp"

namespace stakes::inference {

// Each parameter's 95% profile interval, once the peak has been found. Looking for them may turn up a higher one.
std::vector<Limits> find_intervals(Landscape& landscape);

}  // namespace stakes::inference

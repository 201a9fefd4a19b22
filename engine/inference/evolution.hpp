#pragma once

#include "engine/inference/landscape.hpp"

namespace stakes::inference {

// Differential evolution (Storn and Price, 1997), for a likelihood with leaps, of which slopes say nothing.
void evolve(Landscape& landscape, Random& random);

}  // namespace stakes::inference

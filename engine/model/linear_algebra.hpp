#pragma once

// Eigen, kept to one file because it is slow to compile. Matrices are square and flat.

#include "engine/model/statistics.hpp"

namespace stakes {

Sample solve_symmetric(const Sample& matrix, const Sample& right);

}  // namespace stakes

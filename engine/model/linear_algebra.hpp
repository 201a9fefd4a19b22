#pragma once

// Eigen, kept to one file because it is slow to compile. Matrices are square and flat.

#include "engine/model/statistics.hpp"

namespace stakes {

Sample solve_symmetric(const Sample& matrix, const Sample& right);

// Turns independent standard normals into a draw with this precision matrix, whose eigenvalues count as at least
// `least`.
struct NormalShape {
    Sample transform;        // by rows
    double log_determinant;  // of the transform
};
NormalShape normal_shape(const Sample& precision, std::size_t size, double least);

}  // namespace stakes

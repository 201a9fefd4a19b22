#pragma once

#include "engine/model/batch.hpp"

// Symmetric matrices of a few rows, as lower triangles by rows. `Real` is a double, or a Batch for eight at once.

namespace stakes::inference {

constexpr std::size_t triangle_size(std::size_t rows) { return rows * (rows + 1) / 2; }

constexpr std::size_t cell(std::size_t row, std::size_t column) {
    return row >= column ? triangle_size(row) + column : triangle_size(column) + row;
}

// Cholesky's L, in place, with the inverse of each diagonal entry. It holds NaN if the matrix is not positive definite.
template <class Real>
void factorise(Real* matrix, std::size_t rows) {
    for (std::size_t row = 0; row < rows; ++row) {
        Real* own = matrix + triangle_size(row);
        for (std::size_t column = 0; column <= row; ++column) {
            const Real* other = matrix + triangle_size(column);
            Real rest = own[column];
            for (std::size_t at = 0; at < column; ++at) rest -= own[at] * other[at];
            own[column] = column < row ? rest * other[column] : 1 / root(rest);
        }
    }
}

// Solves L x = vector, in place.
template <class Real>
void solve_lower(const Real* factor, Real* vector, std::size_t rows) {
    for (std::size_t row = 0; row < rows; ++row) {
        const Real* own = factor + triangle_size(row);
        for (std::size_t at = 0; at < row; ++at) vector[row] -= own[at] * vector[at];
        vector[row] *= own[row];
    }
}

// Solves Lᵀ x = vector, in place.
template <class Real>
void solve_upper(const Real* factor, Real* vector, std::size_t rows) {
    for (std::size_t row = rows; row-- > 0;) {
        const Real* own = factor + triangle_size(row);
        vector[row] *= own[row];
        for (std::size_t at = 0; at < row; ++at) vector[at] -= own[at] * vector[row];
    }
}

template <class Real>
Real dot(const Real* a, const Real* b, std::size_t rows) {
    Real sum = 0;
    for (std::size_t row = 0; row < rows; ++row) sum += a[row] * b[row];
    return sum;
}

// One row of matrix × vector.
template <class Entry, class Real>
Real row_times(const Entry* matrix, std::size_t row, const Real* vector, std::size_t rows) {
    Real sum = 0;
    for (std::size_t column = 0; column < rows; ++column) sum += matrix[cell(row, column)] * vector[column];
    return sum;
}

}  // namespace stakes::inference

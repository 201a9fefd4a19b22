#include "engine/model/linear_algebra.hpp"

#include <Eigen/Cholesky>

namespace stakes {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Sample solve_symmetric(const Sample& matrix, const Sample& right) {
    const auto size = std::ssize(right);
    const Eigen::VectorXd solution = Eigen::Map<const Matrix>(matrix.data(), size, size)
                                         .ldlt()
                                         .solve(Eigen::Map<const Eigen::VectorXd>(right.data(), size));
    return {solution.begin(), solution.end()};
}

}  // namespace stakes

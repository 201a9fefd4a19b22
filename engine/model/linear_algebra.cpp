#include "engine/model/linear_algebra.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace stakes {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Sample solve_symmetric(const Sample& matrix, const Sample& right) {
    const auto size = std::ssize(right);
    const Eigen::VectorXd solution = Eigen::Map<const Matrix>(matrix.data(), size, size)
                                         .ldlt()
                                         .solve(Eigen::Map<const Eigen::VectorXd>(right.data(), size));
    return {solution.begin(), solution.end()};
}

NormalShape normal_shape(const Sample& precision, std::size_t size, double least) {
    const auto side = static_cast<Eigen::Index>(size);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
        Eigen::Map<const Eigen::MatrixXd>(precision.data(), side, side));
    const Eigen::VectorXd spreads = solver.eigenvalues().cwiseMax(least).cwiseSqrt().cwiseInverse();
    const Matrix transform = solver.eigenvectors() * spreads.asDiagonal();
    return {Sample(transform.data(), transform.data() + transform.size()), spreads.array().log().sum()};
}

}  // namespace stakes

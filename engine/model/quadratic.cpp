#include "engine/model/quadratic.hpp"

#include <algorithm>

namespace stakes {

// On an even lattice, 1, x, x² - mean(x²) and xy are orthogonal, so each coefficient is one projection.
Quadratic::Quadratic(std::span<const Probe> probes, std::size_t axes) : axes_(axes) {
    for (std::size_t axis = 0; axis < axes; ++axis) {
        half_[axis] = (probes.back().at[axis] - probes.front().at[axis]) / 2;
        middle_[axis] = probes.front().at[axis] + half_[axis];
    }
    std::array<UnitPoint, 64> spots;
    const auto count = static_cast<double>(probes.size());
    double second = 0;
    double fourth = 0;
    for (std::size_t at = 0; at < probes.size(); ++at) {
        const double x = (spots.at(at) = local(probes[at].at))[0];
        second += x * x / count;
        fourth += x * x * x * x / count;
        level_ += probes[at].height / count;
    }
    for (std::size_t at = 0; at < probes.size(); ++at) {
        const double share = (probes[at].height - level_) / count;
        for (std::size_t a = 0; a < axes; ++a) {
            linear_[a] += share * spots[at][a] / second;
            for (std::size_t b = 0; b < axes; ++b)
                curve_[a][b] += share * spots[at][a] * spots[at][b] *
                                (a == b ? 2 / (fourth - second * second) : 1 / (second * second));
        }
    }
    for (std::size_t axis = 0; axis < axes; ++axis) level_ -= curve_[axis][axis] * second / 2;
    for (std::size_t at = 0; at < probes.size(); ++at)
        misfit_ = std::max(misfit_, std::abs(height(spots[at]) - probes[at].height));
}

UnitPoint Quadratic::local(const UnitPoint& at) const {
    UnitPoint found{};
    for (std::size_t axis = 0; axis < axes_; ++axis) found[axis] = (at[axis] - middle_[axis]) / half_[axis];
    return found;
}

UnitPoint Quadratic::global(const UnitPoint& local) const {
    UnitPoint found{};
    for (std::size_t axis = 0; axis < axes_; ++axis) found[axis] = middle_[axis] + local[axis] * half_[axis];
    return found;
}

double Quadratic::slope(const UnitPoint& local, std::size_t axis) const {
    double sum = linear_[axis];
    for (std::size_t other = 0; other < axes_; ++other) sum += curve_[axis][other] * local[other];
    return sum;
}

double Quadratic::height(const UnitPoint& local) const {
    double sum = level_;
    for (std::size_t axis = 0; axis < axes_; ++axis) sum += local[axis] * (linear_[axis] + slope(local, axis)) / 2;
    return sum;
}

double Quadratic::fall(const UnitPoint& local, std::size_t axis) const {
    return std::abs(slope(local, axis)) + std::abs(curve_[axis][axis]) / 2;
}

UnitPoint Quadratic::summit(UnitPoint from, double reach) const {
    const UnitPoint least = local({});
    const UnitPoint most = local({1, 1, 1});
    double moved = 1;
    for (int sweep = 0; sweep < 200 && moved > 1e-3; ++sweep) {
        moved = 0;
        for (std::size_t axis = 0; axis < axes_; ++axis) {
            const double next = std::clamp(from[axis] + slope(from, axis) / std::max(-curve_[axis][axis], 1e-12),
                                           std::max(-reach, least[axis]), std::min(reach, most[axis]));
            moved += std::abs(next - from[axis]);
            from[axis] = next;
        }
    }
    return from;
}

}  // namespace stakes

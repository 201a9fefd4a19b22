#pragma once

#include "engine/model/lattice_search.hpp"

namespace stakes {

// The least-squares quadratic through the heights of a lattice, in coordinates that run from -1 to 1 across it.
class Quadratic {
public:
    // The probes are evenly spaced, the first axis running fastest.
    Quadratic(std::span<const Probe> probes, std::size_t axes);

    Spot local(const Spot& at) const;
    Spot global(const Spot& local) const;
    double height(const Spot& local) const;
    // The highest point within `reach` of the middle and inside the unit cube, climbing from `from`.
    Spot summit(Spot from, double reach) const;
    // How far the height falls within one unit of a point, along an axis.
    double fall(const Spot& local, std::size_t axis) const;
    double misfit() const { return misfit_; }

private:
    double slope(const Spot& local, std::size_t axis) const;

    std::size_t axes_;
    Spot middle_{};
    Spot half_{};
    double level_ = 0;
    Spot linear_{};
    std::array<Spot, most_axes> curve_{};
    double misfit_ = 0;
};

}  // namespace stakes

#pragma once

#include "engine/model/lattice_search.hpp"

namespace stakes {

// The least-squares quadratic through the heights of a lattice, in coordinates that run from -1 to 1 across it.
class Quadratic {
public:
    // The probes are evenly spaced, the first axis running fastest.
    Quadratic(std::span<const Probe> probes, std::size_t axes);

    UnitPoint local(const UnitPoint& at) const;
    UnitPoint global(const UnitPoint& local) const;
    double height(const UnitPoint& local) const;
    // The highest point within `reach` of the middle and inside the unit cube, climbing from `from`.
    UnitPoint summit(UnitPoint from, double reach) const;
    // How far the height falls within one unit of a point, along an axis.
    double fall(const UnitPoint& local, std::size_t axis) const;
    double misfit() const { return misfit_; }

private:
    double slope(const UnitPoint& local, std::size_t axis) const;

    std::size_t axes_;
    UnitPoint middle_{};
    UnitPoint half_{};
    double level_ = 0;
    UnitPoint linear_{};
    std::array<UnitPoint, most_axes> curve_{};
    double misfit_ = 0;
};

}  // namespace stakes

#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "engine/core/value.hpp"

namespace stakes {

// A global search of the unit cube, for likelihoods that are cheap to evaluate many points at a time.
constexpr std::size_t most_axes = 3;
using UnitPoint = std::array<double, most_axes>;

struct Probe {
    UnitPoint at{};
    double height = -infinity;
    double inner = 0;  // a parameter that the measure solves for by itself: a guess going in, its best value coming out
    double curvature = 0;
};

using Measure = std::function<void(std::span<Probe>)>;

class LatticeSearch {
public:
    // Measures a lattice with this many points along each axis, and climbs each of its promising peaks.
    LatticeSearch(std::span<const int> points, Measure measure);

    // The search again on a denser lattice, which is measured only where this one came near its peak.
    LatticeSearch refined(double density) const;

    const Probe& peak() const { return peak_; }
    std::span<const Probe> survey() const { return survey_.probes; }

    // The largest `value` anywhere that the height reaches `floor`: one end of a profile interval.
    double furthest(const std::function<double(const UnitPoint&)>& value, double most, double floor) const;

    // Climbs another measure from `start`, until no more than `tolerance` is left to gain or a height reaches `enough`.
    Probe climb(const Measure& measure, Probe start, double tolerance, double enough = infinity,
                double rival = -infinity) const;

private:
    struct Lattice {
        std::array<int, most_axes> points{1, 1, 1};
        std::vector<Probe> probes;

        void lay(const UnitPoint& low, const UnitPoint& step, double guess);
        template <class Visit>
        void each_neighbour(std::size_t index, Visit visit) const;
        bool on_open_edge(const UnitPoint& at) const;
        bool is_peak(std::size_t index) const;
        double crest(std::size_t index) const;
        bool tops_ridge(std::size_t index) const;
        const Probe& highest_corner(const UnitPoint& at) const;
    };
    struct Reach {
        double value = -infinity;
        UnitPoint at{};
        const Probe* inside = nullptr;
    };

    void lay_survey(std::span<const int> points);
    void climb_peaks();
    Lattice around(const Probe& centre, const UnitPoint& radii) const;
    Reach reach(const Lattice& lattice, const std::function<double(const UnitPoint&)>& value, double floor) const;

    std::size_t axes_;
    Measure measure_;
    UnitPoint cell_{};
    Lattice survey_;
    Probe peak_;
};

}  // namespace stakes

#include "engine/model/lattice_search.hpp"

#include <algorithm>

#include "engine/model/quadratic.hpp"

namespace stakes {
namespace {

// Heights are log likelihoods.
constexpr std::size_t most_peaks = 5;
constexpr double hopeless_gap = 3;  // between a surveyed peak and the best
constexpr double close_gap = 0.05;
constexpr double peak_tolerance = 0.0002;
constexpr double level_ground = 1e-4;  // smaller differences may be rounding
constexpr double rounding = 1e-12;

// A climb is a trust-region method. Its radii are in cells of the survey.
constexpr int most_climb_rounds = 60;
constexpr double first_radius = 0.7;
constexpr double least_radius = 1e-5;
constexpr double most_radius = 1.5;
constexpr double settled_radius = 0.2;
constexpr double longest_step = 3;     // in radii
constexpr double region_edge = 1.001;  // in radii
constexpr double trusted_misfit = 5;   // in tolerances
constexpr double clear_fall = 4;       // in misfits
constexpr double faint_gain = 10;      // a gain above the tolerance over this counts as rising
constexpr int points_on_a_line = 16;
constexpr int points_a_side = 4;
constexpr double widening = 1.3;
constexpr double narrowing = 0.4;  // where no quadratic guides it
constexpr double gentlest_narrowing = 0.8;
constexpr double cautious_narrowing = 0.5;
constexpr double boldest_narrowing = 0.1;

// The search for an end of an interval.
constexpr int most_end_rounds = 12;
constexpr double first_end_radius = 0.8;

// What one round of a climb has learnt from its quadratic.
struct Outlook {
    UnitPoint summit;
    bool inside;  // the trust region
    bool misled;  // the quadratic disagrees with what was measured
    bool rising;  // at the region's edge
};

// Flat axes stay wide while steep ones narrow.
double radius_factor(const Quadratic& shape, const Outlook& outlook, std::size_t axis, double tolerance) {
    if (!outlook.misled && std::abs(outlook.summit[axis]) > region_edge) return widening;
    if (outlook.rising) return 1;
    const double noise = std::max(shape.misfit(), tolerance);
    const double clear_of_noise = std::sqrt(clear_fall * noise / (shape.fall(outlook.summit, axis) + rounding));
    const double least = outlook.inside && !outlook.misled ? boldest_narrowing : cautious_narrowing;
    return std::clamp(clear_of_noise, least, gentlest_narrowing);
}

}  // namespace

void LatticeSearch::Lattice::lay(const UnitPoint& low, const UnitPoint& step, double guess) {
    const auto along = [&](int axis, int index) { return std::min(1.0, low[axis] + index * step[axis]); };
    probes.reserve(static_cast<std::size_t>(points[0]) * points[1] * points[2]);
    for (int k = 0; k < points[2]; ++k) {
        for (int j = 0; j < points[1]; ++j) {
            for (int i = 0; i < points[0]; ++i)
                probes.push_back({.at = {along(0, i), along(1, j), along(2, k)}, .inner = guess});
        }
    }
}

template <class Visit>
void LatticeSearch::Lattice::each_neighbour(std::size_t index, Visit visit) const {
    auto rest = static_cast<int>(index);
    std::size_t stride = 1;
    for (const int count : points) {
        if (count == 1) break;
        if (rest % count > 0) visit(probes[index - stride]);
        if (rest % count + 1 < count) visit(probes[index + stride]);
        rest /= count;
        stride *= count;
    }
}

bool LatticeSearch::Lattice::on_open_edge(const UnitPoint& at) const {
    for (std::size_t axis = 0; axis < most_axes; ++axis) {
        const bool on_edge = at[axis] == probes.front().at[axis] || at[axis] == probes.back().at[axis];
        if (on_edge && at[axis] > rounding && at[axis] < 1 - rounding) return true;
    }
    return false;
}

bool LatticeSearch::Lattice::is_peak(std::size_t index) const {
    bool highest = true;
    bool above_any = false;
    each_neighbour(index, [&](const Probe& other) {
        highest = highest && probes[index].height >= other.height;
        above_any = above_any || probes[index].height > other.height + level_ground;
    });
    return highest && above_any;
}

// The top of a parabola along the first axis, if this probe is the nearest to it.
double LatticeSearch::Lattice::crest(std::size_t index) const {
    const std::size_t column = index % points[0];
    if (column == 0 || column + 1 == static_cast<std::size_t>(points[0])) return -infinity;
    const double before = probes[index].height - probes[index - 1].height;
    const double after = probes[index].height - probes[index + 1].height;
    if (!(before > 0 && after >= 0 && std::isfinite(before + after))) return -infinity;
    return probes[index].height + (before - after) * (before - after) / (8 * (before + after));
}

// A ridge that slants between the columns can have a peak that no probe shows.
bool LatticeSearch::Lattice::tops_ridge(std::size_t index) const {
    const double own = crest(index);
    bool highest = std::isfinite(own);
    each_neighbour(index, [&](const Probe& other) {
        const auto at = static_cast<std::size_t>(&other - probes.data());
        if (highest && at + 1 != index && at != index + 1)
            highest = own > std::max({crest(at - 1), crest(at), crest(at + 1)});
    });
    return highest;
}

// Of the cell that holds `at`, in a lattice over the whole cube.
const Probe& LatticeSearch::Lattice::highest_corner(const UnitPoint& at) const {
    const Probe* best = nullptr;
    const unsigned corners = 1U << (most_axes - std::ranges::count(points, 1));
    for (unsigned corner = 0; corner < corners; ++corner) {
        int index = 0;
        for (std::size_t axis = most_axes; axis-- > 0;) {
            const int last = points[axis] - 1;
            const int below = static_cast<int>(at[axis] * last);
            const int up = static_cast<int>(corner >> axis & 1);
            index = index * points[axis] + std::min(last, below + up);
        }
        if (best == nullptr || probes[index].height > best->height) best = &probes[index];
    }
    return *best;
}

LatticeSearch::LatticeSearch(std::span<const int> points, Measure measure)
    : axes_(points.size()), measure_(std::move(measure)) {
    lay_survey(points);
    measure_(survey_.probes);
    climb_peaks();
}

LatticeSearch LatticeSearch::refined(double density) const {
    std::vector<int> points(axes_);
    for (std::size_t axis = 0; axis < axes_; ++axis) points[axis] = static_cast<int>(survey_.points[axis] * density);
    LatticeSearch finer = *this;
    finer.lay_survey(points);
    const auto promising = [&](const Probe& probe) { return probe.height > peak_.height - 2 * hopeless_gap; };
    std::vector<Probe> measured;
    for (Probe& probe : finer.survey_.probes) {
        const Probe& corner = survey_.highest_corner(probe.at);
        probe = {probe.at, corner.height, corner.inner};
        if (promising(probe)) measured.push_back(probe);
    }
    measure_(measured);
    auto next = measured.begin();
    for (Probe& probe : finer.survey_.probes) {
        if (promising(probe)) probe = *next++;
    }
    finer.climb_peaks();
    return finer;
}

void LatticeSearch::lay_survey(std::span<const int> points) {
    survey_ = {};
    for (std::size_t axis = 0; axis < axes_; ++axis) {
        survey_.points.at(axis) = points[axis];
        cell_[axis] = 1.0 / (points[axis] - 1);
    }
    survey_.lay({}, cell_, missing);
}

void LatticeSearch::climb_peaks() {
    peak_ = std::ranges::max(survey_.probes, {}, &Probe::height);
    std::vector<Probe> peaks;
    for (std::size_t index = 0; index < survey_.probes.size(); ++index) {
        const double gap = peak_.height - survey_.probes[index].height;
        if (gap > hopeless_gap) continue;
        const auto hides_peak = [&] {
            return survey_.crest(index) > peak_.height - close_gap && survey_.tops_ridge(index);
        };
        if (survey_.is_peak(index) || hides_peak()) peaks.push_back(survey_.probes[index]);
    }
    std::ranges::stable_sort(peaks, std::greater(), &Probe::height);
    peaks.resize(std::min(peaks.size(), most_peaks));
    for (const Probe& start : peaks) {
        const Probe top = climb(measure_, start, peak_tolerance, infinity, peak_.height);
        if (top.height > peak_.height) peak_ = top;
    }
    // A climb can stall on a crooked ridge; a fresh start from its end gets further.
    double before = -infinity;
    while (axes_ > 1 && peak_.height > before + peak_tolerance) {
        before = peak_.height;
        peak_ = climb(measure_, peak_, peak_tolerance);
    }
}

// Sixteen points at a time, or a multiple, spanning `radii` cells of the survey either way.
LatticeSearch::Lattice LatticeSearch::around(const Probe& centre, const UnitPoint& radii) const {
    Lattice lattice;
    UnitPoint low{};
    UnitPoint step{};
    for (std::size_t axis = 0; axis < axes_; ++axis) {
        lattice.points[axis] = axes_ == 1 ? points_on_a_line : points_a_side;
        const double width = std::min(1.0, 2 * radii[axis] * cell_[axis]);
        low[axis] = std::clamp(centre.at[axis] - width / 2, 0.0, 1 - width);
        step[axis] = width / (lattice.points[axis] - 1);
    }
    lattice.lay(low, step, centre.inner);
    return lattice;
}

// Each lattice's quadratic says where to lay the next, which follows a slanting ridge as a plain zoom cannot.
Probe LatticeSearch::climb(const Measure& measure, Probe start, double tolerance, double enough, double rival) const {
    Probe best = start;
    Probe centre = start;
    UnitPoint radii{first_radius, first_radius, first_radius};
    for (int round = 0; round < most_climb_rounds && axes_ > 0; ++round) {
        if (radii[0] <= least_radius || best.height >= enough) break;
        Lattice lattice = around(centre, radii);
        measure(lattice.probes);
        const auto [bottom, top] = std::ranges::minmax(lattice.probes, {}, &Probe::height);
        const double gain = top.height - best.height;
        const bool at_edge = lattice.on_open_edge(top.at);
        if (gain > 0) best = top;

        // No quadratic fits an impossible point, so this round only zooms.
        if (!std::isfinite(bottom.height)) {
            const bool rising = at_edge && gain > tolerance;
            if (!rising && gain < tolerance && radii[0] < settled_radius) break;
            for (double& radius : radii) radius *= rising ? 1 : narrowing;
            centre = best;
            continue;
        }

        const Quadratic shape(lattice.probes, axes_);
        const UnitPoint summit = shape.summit(shape.local(top.at), longest_step);
        const double predicted = shape.height(summit) + shape.misfit();
        const bool trusted = shape.misfit() < trusted_misfit * tolerance;
        const bool holds_best = gain > -tolerance - shape.misfit();
        if (trusted && holds_best && predicted < best.height + tolerance) break;
        const bool inside = std::ranges::all_of(summit, [](double at) { return std::abs(at) < region_edge; });
        if (inside && predicted + shape.misfit() < rival) break;

        const bool overshot = round > 0 && gain < 0 && !inside;
        const Outlook outlook{.summit = summit,
                              .inside = inside,
                              .misled = predicted < best.height || overshot,
                              .rising = at_edge && gain > tolerance / faint_gain};
        for (std::size_t axis = 0; axis < axes_; ++axis)
            radii[axis] = std::min(most_radius, radii[axis] * radius_factor(shape, outlook, axis, tolerance));
        centre = outlook.misled ? best : Probe{.at = shape.global(summit), .inner = top.inner};
    }
    return best;
}

LatticeSearch::Reach LatticeSearch::reach(const Lattice& lattice, const std::function<double(const UnitPoint&)>& value,
                                          double floor) const {
    // Near a peak, the root of the drop is linear in the distance from it.
    const auto depth = [&](double height) { return std::sqrt(std::max(0.0, peak_.height - height)); };
    Reach best;
    for (std::size_t index = 0; index < lattice.probes.size(); ++index) {
        const Probe& inside = lattice.probes[index];
        if (inside.height < floor) continue;
        const auto consider = [&](const UnitPoint& at) {
            if (const double found = value(at); found > best.value) best = {found, at, &inside};
        };
        std::size_t neighbours = 0;
        lattice.each_neighbour(index, [&](const Probe& outside) {
            ++neighbours;
            if (outside.height >= floor) return;
            const double share = (depth(floor) - depth(inside.height)) / (depth(outside.height) - depth(inside.height));
            UnitPoint crossing{};
            for (std::size_t axis = 0; axis < axes_; ++axis)
                crossing[axis] = inside.at[axis] + share * (outside.at[axis] - inside.at[axis]);
            consider(crossing);
        });
        if (neighbours < 2 * axes_) consider(inside.at);
    }
    return best;
}

double LatticeSearch::furthest(const std::function<double(const UnitPoint&)>& value, double most, double floor) const {
    double found = value(peak_.at);
    Probe inside = peak_;
    Probe centre = peak_;
    const auto adopt = [&](const Reach& edge) {
        found = std::max(edge.value, value(inside.at));
        if (value(edge.inside->at) >= value(inside.at)) inside = *edge.inside;
        centre = {.at = edge.at, .inner = edge.inside->inner};
    };
    if (const Reach edge = reach(survey_, value, floor); edge.value > found) adopt(edge);
    double radius = first_end_radius;
    int closer_looks = axes_ == 1 ? 1 : 2;
    for (int round = 0; round < most_end_rounds && closer_looks > 0; ++round) {
        if (value(inside.at) >= most - rounding) break;
        Lattice lattice = around(centre, {radius, radius, radius});
        measure_(lattice.probes);
        const Reach edge = reach(lattice, value, floor);
        if (edge.inside == nullptr) {
            centre = inside;
            radius *= narrowing;
            continue;
        }
        const bool moving_on = lattice.on_open_edge(edge.at) && edge.value > found;
        adopt(edge);
        if (moving_on) continue;
        radius *= narrowing;
        --closer_looks;
    }
    return found;
}

}  // namespace stakes

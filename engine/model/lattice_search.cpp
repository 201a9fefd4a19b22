#include "engine/model/lattice_search.hpp"

#include <algorithm>

#include "engine/model/quadratic.hpp"

namespace stakes {
namespace {

constexpr std::size_t most_peaks = 5;
constexpr double hopeless_gap = 3;  // in log likelihood, between a surveyed peak and the best
constexpr double close_gap = 0.05;
constexpr double peak_tolerance = 0.0002;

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
        if (on_edge && at[axis] > 1e-12 && at[axis] < 1 - 1e-12) return true;
    }
    return false;
}

bool LatticeSearch::Lattice::is_peak(std::size_t index) const {
    bool highest = true;
    bool above_any = false;
    each_neighbour(index, [&](const Probe& other) {
        highest = highest && probes[index].height >= other.height;
        above_any = above_any || probes[index].height > other.height + 1e-4;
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
            index = index * points[axis] +
                    std::min(last, static_cast<int>(at[axis] * last) + static_cast<int>(corner >> axis & 1));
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
    const auto hopeful = [&](const Probe& probe) { return probe.height > peak_.height - 2 * hopeless_gap; };
    std::vector<Probe> measured;
    for (Probe& probe : finer.survey_.probes) {
        const Probe& corner = survey_.highest_corner(probe.at);
        probe = {probe.at, corner.height, corner.inner};
        if (hopeful(probe)) measured.push_back(probe);
    }
    measure_(measured);
    auto next = measured.begin();
    for (Probe& probe : finer.survey_.probes) {
        if (hopeful(probe)) probe = *next++;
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
        if (survey_.is_peak(index) || (survey_.crest(index) > peak_.height - close_gap && survey_.tops_ridge(index)))
            peaks.push_back(survey_.probes[index]);
    }
    std::ranges::stable_sort(peaks, std::greater(), &Probe::height);
    peaks.resize(std::min(peaks.size(), most_peaks));
    for (const Probe& start : peaks) {
        const Probe top = climb(measure_, start, peak_tolerance, infinity, peak_.height);
        if (top.height > peak_.height) peak_ = top;
    }
    // A climb can stall on a crooked ridge; a fresh start from its end gets further.
    for (double before = -infinity; axes_ > 1 && peak_.height > before + peak_tolerance;) {
        before = peak_.height;
        peak_ = climb(measure_, peak_, peak_tolerance);
    }
}

// Sixteen points at a time, or a multiple, spanning `cells` of the survey either way.
LatticeSearch::Lattice LatticeSearch::around(const Probe& centre, const UnitPoint& cells) const {
    Lattice lattice;
    UnitPoint low{};
    UnitPoint step{};
    for (std::size_t axis = 0; axis < axes_; ++axis) {
        lattice.points[axis] = axes_ == 1 ? 16 : 4;
        const double width = std::min(1.0, 2 * cells[axis] * cell_[axis]);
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
    UnitPoint cells{0.7, 0.7, 0.7};
    for (int round = 0; round < 60 && cells[0] > 1e-5 && best.height < enough && axes_ > 0; ++round) {
        Lattice lattice = around(centre, cells);
        measure(lattice.probes);
        const auto [bottom, top] = std::ranges::minmax(lattice.probes, {}, &Probe::height);
        const double gain = top.height - best.height;
        if (gain > 0) best = top;
        if (!std::isfinite(bottom.height)) {
            const bool rising = gain > tolerance && lattice.on_open_edge(top.at);
            if (!rising && gain < tolerance && cells[0] < 0.2) break;
            for (double& width : cells) width *= rising ? 1 : 0.4;
            centre = best;
            continue;
        }
        const Quadratic shape(lattice.probes, axes_);
        const UnitPoint summit = shape.summit(shape.local(top.at), 3);
        const bool inside = std::ranges::all_of(summit, [](double at) { return std::abs(at) < 1.001; });
        const double hope = shape.height(summit) + shape.misfit();
        const bool trusted = shape.misfit() < 5 * tolerance;
        if (trusted && hope < best.height + tolerance && gain > -tolerance - shape.misfit()) break;
        if (inside && hope + shape.misfit() < rival) break;
        const bool misled = hope < best.height || (round > 0 && gain < 0 && !inside);
        const bool rising = gain > tolerance / 10 && lattice.on_open_edge(top.at);
        for (std::size_t axis = 0; axis < axes_; ++axis) {
            // Flat axes stay wide while steep ones narrow.
            const double needed =
                std::sqrt(4 * std::max(shape.misfit(), tolerance) / (shape.fall(summit, axis) + 1e-12));
            const bool outgrown = !misled && std::abs(summit[axis]) > 1.001;
            const double factor = outgrown ? 1.3 : rising ? 1 : std::clamp(needed, inside && !misled ? 0.1 : 0.5, 0.8);
            cells[axis] = std::min(1.5, cells[axis] * factor);
        }
        centre = misled ? best : Probe{.at = shape.global(summit), .inner = top.inner};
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
    double cells = 0.8;
    for (int round = 0, closer_looks = axes_ == 1 ? 1 : 2;
         round < 12 && closer_looks > 0 && value(inside.at) < most - 1e-12; ++round) {
        Lattice lattice = around(centre, {cells, cells, cells});
        measure_(lattice.probes);
        const Reach edge = reach(lattice, value, floor);
        if (edge.inside == nullptr) {
            centre = inside;
            cells *= 0.4;
            continue;
        }
        const bool moving_on = lattice.on_open_edge(edge.at) && edge.value > found;
        adopt(edge);
        if (moving_on) continue;
        cells *= 0.4;
        --closer_looks;
    }
    return found;
}

}  // namespace stakes

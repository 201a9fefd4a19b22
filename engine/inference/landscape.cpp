#include "engine/inference/landscape.hpp"

#include <bit>

#include "engine/formula/kernel.hpp"
#include "engine/inference/triangle.hpp"

namespace stakes::inference {

Spacing::Spacing(Limits allowed, bool two_sided, double low, double high)
    : allowed_(allowed),
      two_sided_(two_sided),
      low_(low),
      high_(high),
      at_low_(two_sided ? std::sinh(low) : logistic(low)),
      at_high_(two_sided ? std::sinh(high) : logistic(high)) {}

Spacing Spacing::towards_ends(Limits allowed, double low, double high) { return {allowed, false, low, high}; }

Spacing Spacing::around(Limits allowed, double share, double fine) {
    return {allowed, true, std::asinh(-share / fine), std::asinh((1 - share) / fine)};
}

Batch Spacing::share(const Batch& position, Batch& slope) const {
    const Batch grown = formula::exp(low_ + (high_ - low_) * position);
    const Batch other = 1 / (two_sided_ ? grown : grown + 1);
    const Batch curve = two_sided_ ? (grown - other) * 0.5 : grown * other;
    const double unit = (allowed_.most - allowed_.least) / (at_high_ - at_low_);
    slope = (two_sided_ ? (grown + other) * 0.5 : curve * other) * (unit * (high_ - low_));
    return where(position, where(1 - position, allowed_.least + (curve - at_low_) * unit, allowed_.most),
                 allowed_.least);
}

Batch Spacing::position(const Batch& share) const {
    const Batch curve = at_low_ + (share - allowed_.least) * ((at_high_ - at_low_) / (allowed_.most - allowed_.least));
    const Batch grown = two_sided_ ? curve + root(square(curve) + 1) : curve / (1 - curve);
    const Batch found = (formula::log(grown) - low_) * (1 / (high_ - low_));
    return where(share - allowed_.least, where(allowed_.most - share, found, 1), 0);
}

Coordinates Visited::coordinates(std::size_t point) const {
    Coordinates made{};
    std::ranges::copy(position(point), made.begin());
    return made;
}

void Visited::add(std::span<const Batch> positions, const Evaluation& found, std::size_t lanes, bool exact) {
    std::size_t next = numbers_.size();
    numbers_.resize(next + 2 * lanes * parameters_);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const double height = heights_.emplace_back(std::isnan(found.height[lane]) ? -infinity : found.height[lane]);
        for (std::size_t at = 0; at < parameters_; ++at) numbers_[next++] = positions[at][lane];
        for (std::size_t at = 0; at < parameters_; ++at) numbers_[next++] = found.value(at)[lane];
        if (exact != any_exact_ ? exact : height > heights_[highest_]) highest_ = size() - 1;
        any_exact_ = any_exact_ || exact;
    }
}

Landscape::Landscape(const formula::Model& model, const Subject& subject)
    : model_(&model),
      likelihood_(model, *subject.series, ~formula::ParameterSet()),
      positions_(model.parameters.size()),
      shares_(model.parameters.size()),
      share_slopes_(model.parameters.size()),
      visited_(model.parameters.size()) {
    find_ranges(subject);
    if (model.scale >= 0 && is_free(model.scale) && range(model.scale).least >= 0 &&
        found_.value_slope(model.scale, model.scale)[0] > 0) {
        solved_ = model.scale;
        solved_shares_ = subject.allowed[solved_];
    }
    // Peaks are narrow at slow rates and small weights, and just inside a bound that another parameter sets.
    for (std::size_t at = 0; at < ranges_.size(); ++at) {
        const Limits allowed = subject.allowed[at];
        const auto [least, most] = ranges_[at];
        spacings_.push_back(model.parameters[at].bounded_by != 0 ? Spacing::towards_ends(allowed, -2, 6)
                            : least < 0 && most > 0       ? Spacing::around(allowed, least / (least - most), 0.005)
                            : std::cmp_equal(at, solved_) ? Spacing::towards_ends(allowed, -6, 0)
                                                          : Spacing::towards_ends(allowed, -7, 3.5));
    }
}

// From corners of the cube, among which any two parameters take their ends in every way.
void Landscape::find_ranges(const Subject& subject) {
    constexpr unsigned patterns = Batch::count - 1;
    ranges_.assign(shares_.size(), {infinity, -infinity});
    for (unsigned pass = 0; pass < (shares_.size() > patterns ? 2 : 1); ++pass) {
        for (unsigned at = 0; at < shares_.size(); ++at) {
            for (unsigned lane = 0; lane < Batch::count; ++lane) {
                const bool at_most = (std::popcount(lane & ((at + pass * (at / patterns)) % patterns + 1)) & 1) != 0;
                shares_[at][lane] = at_most ? subject.allowed[at].most : subject.allowed[at].least;
            }
        }
        likelihood_.place(shares_, found_);
        for (std::size_t at = 0; at < shares_.size(); ++at) {
            for (const double value : found_.value(at).each)
                ranges_[at] = {std::fmin(ranges_[at].least, value), std::fmax(ranges_[at].most, value)};
            for (const double width : found_.value_slope(at, at).each)
                bounded_ |= width >= 0 && std::isfinite(width) ? 1U << at : 0;
        }
    }
}

int Landscape::unbounded() const {
    const int first = std::countr_one(bounded_);
    return std::cmp_less(first, size()) ? first : -1;
}

void Landscape::place(std::span<const Coordinates> points) {
    for (std::size_t at = 0; at < size(); ++at) {
        for (std::size_t lane = 0; lane < Batch::count; ++lane)
            positions_[at][lane] = points[std::min(lane, points.size() - 1)][at];
        shares_[at] = spacings_[at].share(positions_[at], share_slopes_[at]);
    }
    likelihood_.place(shares_, found_);
}

void Landscape::measure(std::span<const Coordinates> points) {
    place(points);
    likelihood_.measure(found_);
    visited_.add(positions_, found_, points.size(), true);
}

Batch Landscape::solved_position(const Batch& value) const {
    const auto [least, most] = range(solved_);
    return spacings_[solved_].position(
        where(most - value,
              solved_shares_.least + (value - least) * ((solved_shares_.most - solved_shares_.least) / (most - least)),
              solved_shares_.most));
}

double Landscape::reach(std::size_t point, std::size_t parameter, int direction, double floor) const {
    const double value = visited_.values(point)[parameter];
    if (!std::cmp_equal(parameter, solved_) || point >= leeways_.size()) return value;
    return value + direction * leeways_[point] * std::sqrt(2 * (visited_.height(point) - floor));
}

Coordinates Landscape::with_solved(std::size_t point, double value) const {
    Coordinates made = visited_.coordinates(point);
    made[solved_] = solved_position(value)[0];
    return made;
}

void Landscape::survey(std::span<const Coordinates> points) {
    if (solved_ < 0) return measure(points);
    std::array<Coordinates, Batch::count> at_most;
    for (std::size_t lane = 0; lane < points.size(); ++lane) (at_most[lane] = points[lane])[solved_] = 1;
    place(std::span(at_most).first(points.size()));
    const auto [least, most] = range(solved_);
    likelihood_.measure_at_best_scale(found_, least / most, peak(), factors_);
    positions_[solved_] = solved_position(found_.value(solved_));
    leeways_.resize(visited_.size());
    for (std::size_t lane = 0; lane < points.size(); ++lane)
        leeways_.push_back(most / std::sqrt(factors_.curvature[lane] + 1e-12));
    visited_.add(positions_, found_, points.size(), false);
}

const Evaluation& Landscape::measure_with_slopes(std::span<const Coordinates> points) {
    place(points);
    likelihood_.measure_with_slopes(found_);
    for (std::size_t row = 0; row < size(); ++row) {
        found_.gradient[row] *= share_slopes_[row];
        for (std::size_t column = 0; column <= row; ++column)
            found_.information[cell(row, column)] *= share_slopes_[row] * share_slopes_[column];
    }
    visited_.add(positions_, found_, points.size(), true);
    return found_;
}

}  // namespace stakes::inference

#include "engine/inference/walker.hpp"

namespace stakes::inference {
namespace {

// Gains are in log likelihood, and lengths in the unit cube.
constexpr double peak_tolerance = 1e-5;
constexpr double end_tolerance = 0.03;
constexpr double first_radius = 0.25;
constexpr double least_radius = 1e-6;
constexpr double most_radius = 0.5;
constexpr double retreat = 0.35;  // of a step that failed
constexpr double least_damping = 1e-5;
constexpr double pinning = 1e14;  // a curvature that holds an axis still
constexpr int most_steps = 60;
constexpr int most_plans = 40;

double length_of(const Coordinates& step, std::size_t size) { return std::sqrt(dot(step.data(), step.data(), size)); }

double finite_or_zero(double number) { return std::isfinite(number) ? number : 0; }

}  // namespace

// The matrices are written before they are read. Clearing them would cost more than a small model's step.
Walker::Walker(const Landscape& landscape, const Coordinates& start, std::optional<IntervalEnd> end)
    : landscape_(&landscape), size_(landscape.size()), end_(end), next_(start), radius_(first_radius) {}

Walker::Place Walker::read(const Evaluation& found, std::size_t lane) const {
    Place there{next_, std::isnan(found.height[lane]) ? -infinity : found.height[lane]};
    for (std::size_t at = 0; at < size_; ++at) there.gradient[at] = finite_or_zero(found.gradient[at][lane]);
    if (!end_) return there;
    const std::size_t parameter = end_->parameter;
    there.value = found.value(parameter)[lane];
    if (landscape_->model().parameters[parameter].bounded_by == 0) {
        const double rate = landscape_->value_slope(parameter, parameter, lane);
        there.aim_gradient[parameter] = rate < 0 ? -end_->direction : end_->direction;
        there.aim = there.aim_gradient[parameter] * next_[parameter];
        there.value_by_aim = end_->direction * std::abs(rate);
    } else {
        const auto [least, most] = landscape_->range(parameter);
        there.value_by_aim = end_->direction * (most - least);
        there.aim = there.value / there.value_by_aim;
        for (std::size_t at = 0; at <= parameter; ++at)
            there.aim_gradient[at] = landscape_->value_slope(parameter, at, lane) / there.value_by_aim;
    }
    return there;
}

// The BFGS update, damped as Powell does so that the curvature stays positive.
void Walker::correct_curvature(const Place& there) {
    Coordinates step;
    Coordinates fall;
    Coordinates expected;
    for (std::size_t at = 0; at < size_; ++at) {
        step[at] = there.position[at] - here_.position[at];
        fall[at] = here_.gradient[at] - there.gradient[at] + pull_ * (here_.aim_gradient[at] - there.aim_gradient[at]);
    }
    for (std::size_t at = 0; at < size_; ++at) expected[at] = row_times(curvature_.data(), at, step.data(), size_);
    const double modelled = dot(step.data(), expected.data(), size_) + 1e-12;
    double measured = dot(step.data(), fall.data(), size_);
    if (constexpr double least_share = 0.2; measured < least_share * modelled) {
        const double trust = (1 - least_share) * modelled / (modelled - measured);
        for (std::size_t at = 0; at < size_; ++at) fall[at] = std::lerp(expected[at], fall[at], trust);
        measured = least_share * modelled;
    }
    for (std::size_t row = 0; row < size_; ++row) {
        for (std::size_t column = 0; column <= row; ++column)
            curvature_[cell(row, column)] +=
                fall[row] / measured * fall[column] - expected[row] / modelled * expected[column];
    }
}

void Walker::take(const Place& there, const Evaluation& found, std::size_t lane) {
    for (std::size_t at = 0; at < triangle_size(size_); ++at)
        curvature_[at] = finite_or_zero(found.information[at][lane]);
    if (steps_ > 1) correct_curvature(there);
    here_ = there;
}

void Walker::adjust_radius(double gain, double length) {
    if (gain < 0.25 * promise_) radius_ = 0.6 * length;
    if (gain > 0.6 * promise_) radius_ = std::min(std::max(2 * length, radius_), most_radius);
}

void Walker::begin_detour(double length) {
    detour_.from = here_;
    std::copy_n(curvature_.begin(), triangle_size(size_), detour_.curvature.begin());
    detour_.length = length;
    detour_.pull = pull_;
    on_detour_ = true;
    radius_ = retreat * length;
}

void Walker::turn_back() {
    here_ = detour_.from;
    std::copy_n(detour_.curvature.begin(), triangle_size(size_), curvature_.begin());
    radius_ = retreat * detour_.length;
    pull_ = detour_.pull;
    on_detour_ = false;
}

void Walker::arrive(const Evaluation& found, std::size_t lane) {
    const Place there = read(found, lane);
    if (++steps_ == most_steps || (steps_ == 1 && !std::isfinite(there.height))) return stop();
    Coordinates step;
    for (std::size_t at = 0; at < size_; ++at) step[at] = next_[at] - here_.position[at];
    const double length = length_of(step, size_);
    if (on_detour_) pull_ = detour_.pull;
    const double gain = there.height - best().height + pull_ * (there.aim - best().aim);
    if (gain > 0) {
        if (on_detour_) radius_ = detour_.length;
        if (!std::exchange(on_detour_, false) && steps_ > 1) adjust_radius(gain, length);
        take(there, found, lane);
    } else if (on_detour_) {
        turn_back();
    } else {
        begin_detour(length);
        take(there, found, lane);
        plan();
        if (walking_ && gain + promise_ > 0) return;
        turn_back();
    }
    walking_ = radius_ > least_radius;
    if (walking_) plan();
}

double Walker::modelled_gain(const Coordinates& step) const {
    double gain = 0;
    for (std::size_t at = 0; at < size_; ++at)
        gain += step[at] * (here_.gradient[at] - row_times(curvature_.data(), at, step.data(), size_) / 2);
    return gain;
}

// The step to the model's peak, and from there along the profile to the floor. Axes that are `pinned` move by that
// much. Returns whether the damped curvature is positive.
bool Walker::solve(const Coordinates& pinned, Coordinates& step) {
    std::copy_n(curvature_.begin(), triangle_size(size_), factor_.begin());
    for (std::size_t at = 0; at < size_; ++at) {
        factor_[cell(at, at)] += std::isnan(pinned[at]) ? damping_ : pinning;
        step[at] = std::isnan(pinned[at]) ? here_.gradient[at] : pinning * pinned[at];
    }
    factorise(factor_.data(), size_);
    solve_lower(factor_.data(), step.data(), size_);
    solve_upper(factor_.data(), step.data(), size_);
    if (!std::isfinite(dot(step.data(), step.data(), size_))) return false;
    if (!end_) return true;
    Coordinates outward;
    for (std::size_t at = 0; at < size_; ++at) outward[at] = std::isnan(pinned[at]) ? here_.aim_gradient[at] : 0;
    solve_lower(factor_.data(), outward.data(), size_);
    const double reach = dot(outward.data(), outward.data(), size_);
    solve_upper(factor_.data(), outward.data(), size_);
    const double slack =
        here_.height + modelled_gain(step) - damping_ * dot(step.data(), step.data(), size_) / 2 - end_->floor;
    if (reach > 0) pull_ = std::sqrt(2 * std::max(0.0, slack) / reach);
    for (std::size_t at = 0; at < size_; ++at) step[at] += pull_ * outward[at];
    return true;
}

// Moré's Newton step on the inverse of the length, which is nearly linear in the damping.
double Walker::damping_to_fit(const Coordinates& step, double length) const {
    Coordinates bent = step;
    solve_lower(factor_.data(), bent.data(), size_);
    const double excess = length / radius_;
    return std::max(1.5 * damping_, damping_ + length * length / dot(bent.data(), bent.data(), size_) *
                                                   ((end_ ? excess * excess : excess) - 1));
}

// Damps the step until it fits the trust region, and pins each axis in turn to the face of the cube that it meets.
void Walker::plan() {
    Coordinates pinned;
    Coordinates step;
    for (std::size_t at = 0; at < size_; ++at) {
        const double rise = here_.gradient[at] + pull_ * here_.aim_gradient[at];
        const bool held = (here_.position[at] == 0 && rise <= 0) || (here_.position[at] == 1 && rise >= 0);
        pinned[at] = (held && here_.aim_gradient[at] == 0) || held_ == at ? 0 : missing;
    }
    damping_ = least_damping;
    for (int attempt = 0;; ++attempt) {
        if (attempt == most_plans) return stop();
        const double length = solve(pinned, step) ? length_of(step, size_) : infinity;
        if (length > 1.2 * radius_) {
            damping_ = std::isinf(length) ? 30 * damping_ : damping_to_fit(step, length);
            continue;
        }
        std::pair<double, std::size_t> first_met{1, size_};
        for (std::size_t at = 0; at < size_; ++at) {
            const double room = (step[at] > 0 ? 1 : 0) - here_.position[at];
            if (std::isnan(pinned[at]) && std::abs(step[at]) > std::abs(room))
                first_met = std::min(first_met, {room / step[at], at});
        }
        const std::size_t axis = first_met.second;
        if (axis == size_) break;
        pinned[axis] = (step[axis] > 0 ? 1 : 0) - here_.position[axis];
    }
    for (std::size_t at = 0; at < size_; ++at) {
        const bool on_face = !std::isnan(pinned[at]);
        next_[at] = on_face ? std::round(here_.position[at] + pinned[at]) : here_.position[at] + step[at];
        step[at] = next_[at] - here_.position[at];
    }
    const double advance = dot(here_.aim_gradient.data(), step.data(), size_);
    const double gain = modelled_gain(step);
    promise_ = gain + pull_ * advance;
    if (!end_) {
        walking_ = std::abs(promise_) > peak_tolerance;
        if (walking_ || !held_) return;
        held_.reset();
        plan();
        return;
    }
    const bool on_floor = std::abs(here_.height - end_->floor) < 2 * end_tolerance && pull_ > 0;
    if (on_floor && std::abs(pull_ * advance) < end_tolerance) reached_ = here_.value + here_.value_by_aim * advance;
    const auto [least, most] = landscape_->range(end_->parameter);
    if (here_.height >= end_->floor && here_.value == (end_->direction < 0 ? least : most)) reached_ = here_.value;
    walking_ = std::isnan(reached_) && std::abs(gain) + std::abs(pull_ * advance) > 10 * peak_tolerance;
}

void walk(Landscape& landscape, std::span<Walker> walkers, const std::function<bool(const Walker&)>& gives_up) {
    std::array<Walker*, Batch::count> batch{};
    std::array<Coordinates, Batch::count> points;
    for (;;) {
        std::size_t count = 0;
        for (Walker& walker : walkers) {
            if (!walker.walking() || count == Batch::count) continue;
            points[count] = walker.next();
            batch[count++] = &walker;
        }
        if (count == 0) return;
        const Evaluation& found = landscape.measure_with_slopes(std::span(points).first(count));
        for (std::size_t lane = 0; lane < count; ++lane) batch[lane]->arrive(found, lane);
        for (Walker* walker : std::span(batch).first(gives_up ? count : 0)) {
            if (walker->walking() && gives_up(*walker)) walker->stop();
        }
    }
}

}  // namespace stakes::inference

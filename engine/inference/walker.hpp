#pragma once

#include "engine/inference/landscape.hpp"
#include "engine/inference/triangle.hpp"

namespace stakes::inference {

// One end of a profile interval: as far as a parameter goes while the height stays above the floor.
struct IntervalEnd {
    std::size_t parameter;
    int direction;  // -1 or +1
    double floor;
};

// Walks to a peak, or to an interval's end, by Newton's method within a trust region and the unit cube. Eight of them
// share each measurement. The curvature is Fisher's information, corrected by how the gradient changed along the way.
class Walker {
public:
    Walker(const Landscape& landscape, const Coordinates& start, std::optional<IntervalEnd> end = std::nullopt);

    bool walking() const { return walking_; }
    const Coordinates& next() const { return next_; }
    const Coordinates& position() const { return best().position; }
    double height() const { return best().height; }
    // What the next step should gain.
    double promise() const { return promise_; }
    int steps() const { return steps_; }
    // Of the end's parameter, once it has arrived there; otherwise NaN.
    double reached() const { return reached_; }

    // Takes what was found at next(), and plans another step or stops.
    void arrive(const Evaluation& found, std::size_t lane);
    // It climbs with this axis still, until that gains no more.
    void hold(std::size_t axis) { held_ = axis; }
    bool is_held() const { return held_.has_value(); }
    void stop() { walking_ = false; }

private:
    using Matrix = std::array<double, triangle_size(formula::most_parameters)>;

    struct Place {
        Coordinates position{};
        double height = -infinity;
        Coordinates gradient{};
        double aim = 0;  // what grows towards the end
        Coordinates aim_gradient{};
        double value = 0;  // of the end's parameter
        double value_by_aim = 0;
    };

    // A step along a bent ridge lands beside it. One more from there may come out higher than where it began.
    struct Detour {
        Place from;
        Matrix curvature;
        double length;
        double pull;
    };

    const Place& best() const { return on_detour_ ? detour_.from : here_; }
    Place read(const Evaluation& found, std::size_t lane) const;
    void correct_curvature(const Place& there);
    void take(const Place& there, const Evaluation& found, std::size_t lane);
    void adjust_radius(double gain, double length);
    void begin_detour(double length);
    void turn_back();
    double modelled_gain(const Coordinates& step) const;
    bool solve(const Coordinates& pinned, Coordinates& step);
    double damping_to_fit(const Coordinates& step, double length) const;
    void plan();

    const Landscape* landscape_;
    std::size_t size_;
    std::optional<IntervalEnd> end_;
    std::optional<std::size_t> held_;
    Place here_;
    Matrix curvature_;
    Matrix factor_;  // of the damped curvature
    bool on_detour_ = false;
    Detour detour_;
    Coordinates next_;
    double pull_ = 0;  // Lagrange's multiplier: the step climbs height + pull × aim
    double promise_ = infinity;
    double radius_;
    double damping_ = 0;
    double reached_ = missing;
    int steps_ = 0;
    bool walking_ = true;
};

// Until all have stopped. `gives_up` is asked after each one's step.
void walk(Landscape& landscape, std::span<Walker> walkers,
          const std::function<bool(const Walker&)>& gives_up = nullptr);

}  // namespace stakes::inference

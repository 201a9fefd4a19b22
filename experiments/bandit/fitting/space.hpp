#pragma once

#include "engine/model/lattice_search.hpp"
#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {

using Values = std::array<double, most_axes>;  // of a model's parameters other than gamma

// A model's parameters and their bounds for one person, laid over the unit cube.
class Space {
public:
    Space(const LearningModel& model, const Choices& choices);

    // Why the model cannot be fitted, if it cannot.
    std::optional<std::string> obstacle() const;

    std::vector<int> survey_points() const;
    double value(const UnitPoint& at, std::size_t index) const;
    Values values(const UnitPoint& at) const;
    double least(std::size_t index) const { return value({}, index); }
    double most(std::size_t index) const { return value({1, 1, 1}, index); }
    // What a `share` parameter's own range of 0 to 1 is multiplied by; 1 for any other.
    double unit(std::size_t index, double first_value) const;

    // Gamma inside the likelihood multiplies shares of the range. Users see it per point.
    double gamma_least() const { return gamma_least_; }
    double gamma_most() const { return gamma_most_; }
    double gamma_per_point() const;
    double ratio_unit() const;

private:
    double own_value(double position, std::size_t index) const;  // before its unit
    const LearningModel* model_;
    const Choices* choices_;
    double gamma_least_ = 1;
    double gamma_most_ = 1;
};

}  // namespace stakes::bandit

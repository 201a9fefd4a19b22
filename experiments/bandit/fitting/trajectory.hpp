#pragma once

#include "experiments/bandit/fitting/space.hpp"

namespace stakes::bandit {

// What the model holds just before a draw.
struct TrialState {
    const Draw* draw;
    std::span<const double> preferences;
    std::span<const double> probabilities;
};

// Runs the model over a person's draws in double precision, and returns the log likelihood. `gamma` is as the
// likelihood has it.
double trace_model(const LearningModel& model, const Choices& choices, const Values& values, double gamma,
                   const std::function<void(const TrialState&)>& watch = nullptr);
// The same at a fit's estimates.
double trace_model(const Choices& choices, const Fit& fit, const std::function<void(const TrialState&)>& watch);

// Turns preferences into probabilities, and returns the log of the one for `deck`.
double choice_probabilities(std::span<const double> preferences, double gamma, double ratio_unit,
                            std::span<double> probabilities, int deck);

}  // namespace stakes::bandit

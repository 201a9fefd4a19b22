#pragma once

#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {

// The global maximum of the likelihood, with profile intervals.
Fit fit_model(const LearningModel& model, const Choices& choices);

}  // namespace stakes::bandit

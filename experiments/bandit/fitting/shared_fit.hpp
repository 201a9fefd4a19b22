#pragma once

#include "engine/core/parallel.hpp"
#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {

// One alpha and one gamma, in raw points, for everyone. The model has no other parameter.
Fit fit_shared(const LearningModel& model, std::span<const Choices> people, const Work& work);

}  // namespace stakes::bandit

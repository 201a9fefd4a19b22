#pragma once

#include "engine/core/random.hpp"
#include "experiments/bandit/fitting/fitter.hpp"

namespace stakes::bandit {

// A plausible learner. Parameters with a log link are drawn for the range before a condition's scale and shift, and so
// are the same in every condition, as the slides' argument needs.
Estimates draw_learner(const Design& design, const ModelInfo& model, const Estimates& given, Random& random);

std::unique_ptr<Player> make_player(const Design& design, const ModelInfo& model, const Estimates& parameters,
                                    const Random& random);

}  // namespace stakes::bandit

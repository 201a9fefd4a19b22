#pragma once

#include "experiments/bandit/dealer.hpp"

namespace stakes::bandit {

// What the best and the worst play earn, in adjusted points.
struct Reach {
    Tally best;
    Tally worst;
    double best_expected = 0;
    int fewest_trials = 0;
};

Reach reach_of(const Design& design, std::uint64_t seed);

double money_for(const Design& design, const Tally& earned, bool finished);

}  // namespace stakes::bandit

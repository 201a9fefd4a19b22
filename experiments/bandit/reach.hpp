#pragma once

#include "experiments/bandit/dealer.hpp"

namespace stakes::bandit {

// No play of one deal earns more than `best` or less than `worst`.
struct Reach {
    Tally best;
    Tally worst;
    std::optional<double> best_expected;  // on the cards' means; empty where the two above are only bounds
    int fewest_trials = 0;
};

Reach reach_of(const Design& design, std::uint64_t seed);

double money_for(const Design& design, const Tally& earned, bool finished);

}  // namespace stakes::bandit

#pragma once

#include "experiments/sell_wait/agents/monte_carlo.hpp"

namespace stakes::sell_wait {

// One agent, solved and then watched.
struct Solution {
    double certainty_equivalent = 0;
    Behaviour good_first;
    Behaviour bad_first;
    double simulated_certainty_equivalent = 0;
};

// Up to sixteen agents, each watched over `trials` (at most 65,535) of either first state.
std::vector<Solution> solve_and_watch(const Market& market, double sigma, std::span<const Attitude> agents, int trials);

}  // namespace stakes::sell_wait

#pragma once

#include "experiments/sell_wait/agents/solver.hpp"

namespace stakes::sell_wait {

// Answers from an independent solver on a grid of 201 × 41 × 41 beliefs, with 400,000 trials of each first state.
struct SolvedCase {
    Attitude agent;
    double sigma;
    Market market;
    double certainty_equivalent;
    std::array<double, 2> mean_sale_frames;  // good first, then bad
    std::array<double, 2> sold_good;
};

// Twelve listed cases, the eight corners of the fitted range, and then cases drawn at random from it.
const std::vector<SolvedCase>& solved_cases();

}  // namespace stakes::sell_wait

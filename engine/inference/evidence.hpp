#pragma once

#include "engine/inference/chains.hpp"

// What follows from each person's evidence: the probability of their choices given the group quantities, with their own
// parameters summed out.

namespace stakes::inference {

// For each person, the log probability of their choices given everyone else's: cross-validation that leaves out one
// person at a time, which holds for any number of parameters.
Sample predict_left_out(const Crowd& crowd, const Chains& chains, std::span<const GroupDraw> draws, std::uint64_t seed,
                        const Work& work);

// A chain that started far out can settle in a mode that holds next to none of the posterior. Gives 1 for each such.
Batch find_strays(const Crowd& crowd, const Chains& chains, std::span<const GroupDraw> draws, std::uint64_t seed,
                  const Work& work);

}  // namespace stakes::inference

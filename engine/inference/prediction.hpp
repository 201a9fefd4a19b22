#pragma once

#include "engine/inference/chains.hpp"

// What follows from each person's evidence: the probability of their choices given the group quantities, with their own
// parameters summed out.

namespace stakes::inference {

// By person, and then by draw: the log of that.
using Evidence = std::vector<std::vector<Batch>>;

Evidence evidence_at(const Crowd& crowd, const Chains& chains, std::span<const GroupDraw> draws, std::uint64_t seed,
                     const Work& work);

// For each person, the log probability of their choices given everyone else's: cross-validation that leaves out one
// person at a time, which holds for any number of parameters.
Sample predict_left_out(const Evidence& evidence);

// By draw: the log posterior density of the means and the SDs' logarithms, but for a constant.
std::vector<Batch> log_posteriors(const formula::Model& model, std::span<const GroupDraw> draws,
                                  const Evidence& evidence);

}  // namespace stakes::inference

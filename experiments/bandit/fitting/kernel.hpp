#pragma once

#include "engine/model/lanes.hpp"
#include "experiments/bandit/choices.hpp"

namespace stakes::bandit {

// Choices reduced to what gamma multiplies, at sixteen values of the other parameters. The log likelihood is
//     -gamma × shortfall - Σ over draws of log(1 + Σ exp(gamma × gap)),
// where a gap (never above 0) is a deck's preference minus the best one, and is concave in gamma.
struct Evidence {
    std::size_t draws = 0;
    int rivals = 0;  // gaps per draw
    Lanes* gaps = nullptr;
    Lanes shortfall;  // of the chosen decks behind the best
};

struct Slice {
    Lanes gamma;
    Lanes log_likelihood;
    Lanes curvature;
};

// Turns the preferences in `evidence.gaps` into gaps, in place. With a `ratio_unit`, each first becomes log(1 + unit ×
// it).
void gather(const Choices& choices, float ratio_unit, Evidence& evidence);
// At the slice's gamma.
void evaluate(const Evidence& evidence, Slice& slice);
// Moves gamma from its guess to the best value within the bounds; only roughly where that stays far below `rival`.
void maximise(const Evidence& evidence, float least, float most, float rival, Slice& slice);
// Moves gamma from the best value towards `bound`, until the log likelihood falls to `floor`.
void descend(const Evidence& evidence, float bound, float floor, Slice& slice);

}  // namespace stakes::bandit

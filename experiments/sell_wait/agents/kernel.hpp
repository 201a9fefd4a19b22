#pragma once

#include "experiments/sell_wait/agents/solver.hpp"

namespace stakes::sell_wait {

// Every axis of the grid runs evenly in t, where the chance is t² / (t² + (1 - t)²). That packs points near 0 and 1,
// where the value bends most, and needs only square roots to invert.
struct BeliefGrid : Resolution {
    std::vector<float> chance_at;  // padded to whole vectors
    std::vector<float> good_share_at;
    std::vector<float> bad_share_at;

    // The expectation over one frame's observation, as a band of weights for every four chances.
    struct Band {
        int first = 0;
        std::vector<std::array<float, 4>> weights;
    };
    std::vector<Band> observation;
};

// Waiting is worth waiting_cost + growth × the value a frame later.
struct Utilities {
    PerAgent good;
    PerAgent bad;
    PerAgent waiting_cost;
    PerAgent growth;
};

// From the values just before the next frame is seen (null on the last frame), to those just before this one.
void back_up(const BeliefGrid& grid, const Utilities& utilities, float next_hazard, const PerAgent* later,
             PerAgent* now, PerAgent* thresholds);

std::uint32_t sellers_at(const Policy& policy, int frame, const Belief& belief, PerAgent* threshold);

// Lagrange's weights for four points at 0, 1, 2 and 3.
template <class Number>
std::array<Number, 4> cubic_weights(Number x) {
    return {(x - 1) * (x - 2) * (3 - x) / 6, x * (x - 2) * (x - 3) / 2, x * (x - 1) * (3 - x) / 2,
            x * (x - 1) * (x - 2) / 6};
}

}  // namespace stakes::sell_wait

#pragma once

#include <functional>

#include "engine/model/statistics.hpp"

namespace stakes {

// A log likelihood with its gradient, and the sum of its terms' squared gradients, which stands in for the curvature.
struct Score {
    explicit Score(std::size_t parameters) : gradient(parameters), information(parameters * parameters) {}

    double log_likelihood = 0;
    Sample gradient;
    Sample information;

    Score& operator+=(const Score& other);
    void add(double log_term, std::span<const double> term_gradient);
};

struct Optimum {
    Sample at;
    Score score;
};

// Fisher scoring within bounds. It needs few evaluations, which suits likelihoods that are dear.
struct Scoring {
    std::function<Score(const Sample&)> score;
    Sample least;
    Sample most;

    // Parameter `held`, if any, stays at its start value.
    Optimum climb(Sample start, int held = -1, double tolerance = 1e-3) const;
    // Where the profile of one parameter falls to `floor`, going out from `inside` in `direction` (-1 or +1).
    double profile_end(const Optimum& inside, int parameter, int direction, double peak, double floor) const;
};

}  // namespace stakes

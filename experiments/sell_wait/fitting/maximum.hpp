#pragma once

#include "experiments/sell_wait/fitting/sale_likelihood.hpp"

namespace stakes::sell_wait {

struct PlannerFits {
    Fit free;     // risk-likelihood
    Fit neutral;  // the same at lambda = 0
};

PlannerFits fit_planner(const Family& planners, const Sales& sales);
Fit fit_accumulator(const Family& accumulators, const Sales& sales);

// The chance that a person with these estimates, motor delay and lapses included, has sold by each frame.
Sample predicted_sold_by(const Family& family, const Layout& layout, const Estimates& estimates, const Cell& cell);

// The agents whose blend has these estimates' shape (lambda is 0 if absent) and this coherence's sigma.
std::vector<Family::Part> blend_for(const Family& family, const Layout& layout, const Estimates& estimates, int level);

}  // namespace stakes::sell_wait

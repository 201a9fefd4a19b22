#pragma once

#include "experiments/sell_wait/fitting/sale_likelihood.hpp"

namespace stakes::sell_wait {

struct PlannerFits {
    Fit free;     // risk-likelihood
    Fit neutral;  // the same at lambda = 0
};

PlannerFits fit_planner(const Family& planners, const Sales& sales);
Fit fit_accumulator(const Family& accumulators, const Sales& sales);

}  // namespace stakes::sell_wait

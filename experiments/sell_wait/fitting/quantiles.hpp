#pragma once

#include "engine/core/parallel.hpp"
#include "experiments/sell_wait/agents/family.hpp"
#include "experiments/sell_wait/sales.hpp"

namespace stakes::sell_wait {

// The five quantiles of the sale frame in each cell, cell after cell; NaN for an empty cell.
Sample sale_quantiles(const Sales& sales);

// The paper's fit (its equation 7), over a grid twice as fine in lambda as the solved agents, and thrice in sigma.
class QuantileFitter {
public:
    QuantileFitter(const Family& planners, const Layout& layout, const Work& work = {});

    Fit fit(const Sales& sales, bool risk_neutral) const;
    // What the fitted agent does in a cell.
    Behaviour behaviour_of(const Fit& fit, const Cell& cell) const;

private:
    Behaviour blended(double lambda_position, double sigma_position, const Cell& cell) const;

    const Family* planners_;
    Layout layout_;
    std::vector<Behaviour> solved_;  // by agent, then first state
    int lambdas_;
    int sigmas_;
    Sample quantiles_;  // by lambda, sigma, and the cells of one coherence
};

}  // namespace stakes::sell_wait

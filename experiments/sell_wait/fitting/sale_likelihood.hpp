#pragma once

#include "engine/model/lanes.hpp"
#include "engine/model/scoring.hpp"
#include "experiments/sell_wait/agents/family.hpp"
#include "experiments/sell_wait/sales.hpp"

namespace stakes::sell_wait {

constexpr double delay_sd = 3;  // frames
constexpr double most_delay = 40;
constexpr double least_lapse = 0.001;
constexpr double most_lapse = 0.2;

// The chance of each motor delay, max(0, round(N(delay, 3²))), where it is not negligible.
struct Delays {
    static constexpr int count = 57;

    explicit Delays(double delay);

    int first = 0;
    std::vector<float> chance;
    std::vector<float> slope;  // by the mean delay
};

// The likelihood of each trial's exact sale frame, given its cell and its switch frame.
// A point lists the positions on the family's shape grids, on sigma's for each coherence, the delay, and the lapse
// rate.
class SaleLikelihood {
public:
    SaleLikelihood(const Family& family, const Sales& sales);

    Score score(const Sample& at);
    // For each of `delays`: the log likelihood of one coherence's trials under one solved agent.
    Sample survey(int level, int shape_index, int sigma_node, std::span<const Delays> delays, double lapse);

private:
    // By block of sixteen trials and then delay: the chance that the agent sold that long before the trial's sale.
    const Lanes* lags(int level, int shape_index, int sigma_node);

    const Family* family_;
    const Layout* layout_;
    std::vector<std::vector<Sale>> trials_;  // by coherence
    std::vector<std::vector<Lanes>> lags_;   // by coherence and agent; empty until needed
};

}  // namespace stakes::sell_wait

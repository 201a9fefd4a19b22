#pragma once

#include "experiments/sell_wait/agents/sale_table.hpp"
#include "experiments/sell_wait/agents/solver.hpp"

namespace stakes::sell_wait {

// Standard normal noise for simulated trials. Each frame holds every quantile once, in its own order, and all agents
// get the same noise: differences between them are then smooth, and are not sampling error.
struct Noise {
    Noise(int frames, int trials, int branches);

    int trials;
    int branches;  // how many of the trials still unsold are followed on from each knot
    std::vector<float> quantiles;
    std::vector<std::uint16_t> order;  // by frame, then trial
};

constexpr std::size_t most_at_once = 64;

// Each fills the table from agent `first` on, for up to 64 agents who see the same evidence.

// Exact Bayesian filters that follow solved policies.
void simulate_planners(std::span<const Policy> policies, std::size_t agents, double sigma, const Noise& noise,
                       SaleTable& table, std::size_t first);

// Agents that sell once their leaky sum of evidence passes a threshold, in ascending units of that sum's own SD.
void simulate_accumulators(std::span<const double> thresholds, double leak, double sigma, const Noise& noise,
                           SaleTable& table, std::size_t first);

// Solves and simulates any number of planners.
void tabulate_planners(std::span<const Attitude> agents, double sigma, const Noise& noise, SaleTable& table,
                       std::size_t first, const Resolution& resolution);

}  // namespace stakes::sell_wait

#include "experiments/sell_wait/agents/solution.hpp"

namespace stakes::sell_wait {

std::vector<Solution> solve_and_watch(const Market& market, double sigma, std::span<const Attitude> agents,
                                      int trials) {
    const Policy policy = solve(market, sigma, agents, Resolution::for_sigma(sigma));
    SaleTable table(market, agents.size());
    simulate_planners({&policy, 1}, agents.size(), sigma, Noise(market.frames, trials, trials / 10), table, 0);
    std::vector<Solution> solutions;
    for (std::size_t agent = 0; agent < agents.size(); ++agent) {
        const auto [lambda, cost] = agents[agent];
        Solution& found = solutions.emplace_back(Solution{policy.certainty_equivalents[agent],
                                                          behaviour(table, agent, true, lambda, cost),
                                                          behaviour(table, agent, false, lambda, cost)});
        found.simulated_certainty_equivalent =
            certainty_equivalent(lambda, (found.good_first.mean_utility + found.bad_first.mean_utility) / 2);
    }
    return solutions;
}

}  // namespace stakes::sell_wait

#include <fmt/core.h>

#include <algorithm>

#include "experiments/sell_wait/agents/solution.hpp"
#include "experiments/sell_wait/analysis/analysis.hpp"
#include "experiments/sell_wait/player.hpp"

namespace stakes::sell_wait {

Advice advise(const Design& design, const Work& work) {
    const Market& market = design.market;
    const double most = lambda_grid(market).most;
    const std::size_t costs = design.costs.size();
    // By coherence and cost: the neutral agent at the cost paid, then three attitudes at the model's.
    std::vector<std::vector<Solution>> solved(design.coherences.size() * costs);
    constexpr std::size_t at_once = lanes / 4;
    const std::size_t parts = (costs + at_once - 1) / at_once;
    parallel_for(work, "Solving agents", design.coherences.size() * parts, [&](std::size_t job) {
        const std::size_t level = job / parts;
        const std::size_t from = job % parts * at_once;
        std::vector<Attitude> agents;
        for (const double cost : std::span(design.costs).subspan(from, std::min(at_once, costs - from))) {
            agents.insert(agents.end(), {{0, cost},
                                         {-most, design.model_cost(cost)},
                                         {0, design.model_cost(cost)},
                                         {most, design.model_cost(cost)}});
        }
        const std::vector<Solution> found =
            solve_and_watch(market, usual_sigma(design.coherences[level]), agents, 8000);
        for (std::size_t at = 0; at < found.size(); ++at) solved[level * costs + from + at / 4].push_back(found[at]);
    });

    Advice advice;
    Table table(
        {"coherence", "assumed_sigma", "cost", "first_state", "optimal_payoff", "blind_payoff", "optimal_sale_frame"});
    std::size_t mute = 0;
    for (std::size_t index = 0; index < solved.size(); ++index) {
        const double coherence = design.coherences[index / costs];
        const double cost = design.costs[index % costs];
        // Unseen, the market is good half the time on every frame, so the best blind play is to sell at once.
        for (const bool good_first : {true, false}) {
            const Behaviour& optimal = good_first ? solved[index][0].good_first : solved[index][0].bad_first;
            table.add({coherence, usual_sigma(coherence), cost, good_first ? "good" : "bad", optimal.mean_utility,
                       market.payoff(good_first, 1, cost), optimal.mean_sale_frame});
        }
        if (std::any_of(solved[index].begin() + 1, solved[index].end(),
                        [](const Solution& agent) { return agent.bad_first.mean_sale_frame > 2; }))
            continue;
        ++mute;
        advice.warnings.push_back(
            fmt::format("At coherence {} and a cost of {}, every agent sells at once, so those trials say nothing "
                        "about lambda. Lower the cost.",
                        coherence, design.model_cost(cost)));
    }
    if (mute == solved.size())
        advice.warnings = {
            "Every agent sells at once in every cell, so this design cannot determine lambda. Lower the costs."};
    if (design.trials() < 100)
        advice.warnings.push_back(
            fmt::format("{} are too few to determine lambda. A recovery study shows what a design can do.",
                        counted(design.trials(), "trial")));
    advice.section.tables.push_back(
        {"earnings", "Points per trial for an optimal risk-neutral agent, and for selling at once without looking.",
         std::move(table)});
    return advice;
}

}  // namespace stakes::sell_wait

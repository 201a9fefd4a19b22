#include "tests/support/fine_trader.hpp"

#include <algorithm>

#include "experiments/sell_wait/agents/solver.hpp"
#include "experiments/sell_wait/plan.hpp"
#include "experiments/sell_wait/player.hpp"

namespace stakes::sell_wait {

Sales play_finely(const Design& design, const Estimates& parameters, std::uint64_t seed) {
    Sales sales{layout_of(design)};
    const Layout& layout = sales.layout;
    const Market& market = design.market;
    std::vector<Attitude> agents;
    for (const double cost : layout.costs) agents.push_back({value_of(parameters, "lambda"), cost});
    Random random(seed, "fine trader");
    for (int level = 0; level < layout.levels; ++level) {
        const double sigma = value_of(parameters, layout.sigma_name(level));
        const Policy policy = solve(market, sigma, agents, {112, 21, 57});
        for (const Item& item : plan_trials(design, {1, seed})) {
            if (item.coherence != distinct(design.coherences)[level]) continue;
            const auto cost = static_cast<int>(std::ranges::find(layout.costs, item.cost) - layout.costs.begin());
            Belief belief;
            int frame = 0;
            do {
                belief.advance(static_cast<float>(market.hazard(++frame)));
                const double seen =
                    (Market::is_good(item.good_first, item.switch_frame, frame) ? 1 : -1) + sigma * random.normal();
                belief.observe(static_cast<float>(std::exp(2 * seen / (sigma * sigma))));
            } while ((policy.sellers(frame, belief) >> cost & 1) == 0);
            sales.trials.push_back({{level, cost, item.good_first},
                                    item.switch_frame,
                                    with_motor_noise(frame, market.frames, parameters, random)});
        }
    }
    return sales;
}

}  // namespace stakes::sell_wait

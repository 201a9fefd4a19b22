#include <fmt/core.h>

#include <algorithm>

#include "engine/analysis/fit_table.hpp"
#include "experiments/sell_wait/agents/solver.hpp"
#include "experiments/sell_wait/analysis/analysis.hpp"

namespace stakes::sell_wait {

Section policy(const Dataset& data, const Fits& fits) {
    const Layout layout = sales_of(data, data.people[0]).layout;
    const Market& market = layout.market;
    Sample sigmas;
    for (std::size_t person = 0; person < fits.size(); ++person)
        sigmas.push_back(finding(fits, person, "risk-likelihood", layout.sigma_name(layout.levels - 1)));
    const double sigma = summarise(sigmas).count > 0 ? std::round(quantile(sigmas, 0.5) * 10) / 10 : 2;
    const double most = lambda_grid(market).most;
    const Sample lambdas{-most, 0, most};
    const Sample costs = distinct({layout.agent_costs().front(), layout.agent_costs().back()});
    std::vector<Attitude> agents;
    for (const double cost : costs) {
        for (const double lambda : lambdas) agents.push_back({lambda, cost});
    }
    const Policy solved = solve(market, sigma, agents, Resolution::for_sigma(sigma));

    const int switch_frame = (market.earliest + market.latest) / 2;
    Figure figure{"policy", fmt::format("The agent's policy over one simulated trial that starts bad and switches on "
                                        "frame {}, at σ = {}. Grey is its belief that the market is good; "
                                        "it sells when that first reaches its line, at the dot.",
                                        switch_frame, sigma)};
    for (const double lambda : lambdas) figure.legend.push_back("λ = " + replace_all(plain(lambda, 2), "-", "−"));
    Table table({"frame", "belief_good", "cost", "lambda", "sell_above"});
    Sample beliefs;
    std::vector<Sample> thresholds(agents.size());
    Belief belief;
    Random random(3, "policy figure");
    for (int frame = 1; frame <= market.frames; ++frame) {
        belief.advance(static_cast<float>(market.hazard(frame)));
        belief.observe(static_cast<float>(
            std::exp(2 * ((frame < switch_frame ? -1 : 1) + sigma * random.normal()) / (sigma * sigma))));
        beliefs.push_back(belief.good());
        const PerAgent odds = solved.threshold(frame, belief);
        for (std::size_t agent = 0; agent < agents.size(); ++agent) {
            const double needed = std::max(0.0F, odds.each[agent]);
            table.add({frame, beliefs.back(), agents[agent].cost, agents[agent].lambda,
                       thresholds[agent].emplace_back(needed / (1 + needed))});
        }
    }
    for (std::size_t cost = 0; cost < costs.size(); ++cost) {
        Panel panel{fmt::format("Cost {} a frame", costs[cost]), {"Frame", 0}, {"P(good)", 0, 1}, {}};
        std::size_t last_sale = 0;
        for (int lambda = 0; lambda < std::ssize(lambdas); ++lambda) {
            const Sample& needed = thresholds[cost * lambdas.size() + lambda];
            const std::size_t sale = std::ranges::mismatch(beliefs, needed, std::less()).in1 - beliefs.begin() + 1;
            last_sale = std::max(last_sale, sale);
            panel.marks.push_back({Mark::Kind::line, lambda, counting(sale), needed});
            panel.marks.push_back({Mark::Kind::means, lambda, {static_cast<double>(sale)}, {beliefs.at(sale - 1)}});
        }
        panel.marks.insert(panel.marks.begin(), {Mark::Kind::line, grey, counting(last_sale), beliefs});
        figure.panels.push_back(std::move(panel));
    }
    return {"The agent's policy", {}, {figure}, {{"policy", figure.caption, std::move(table), true}}};
}

}  // namespace stakes::sell_wait

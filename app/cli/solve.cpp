#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "engine/core/error.hpp"
#include "engine/table/writing.hpp"
#include "experiments/sell_wait/agents/solution.hpp"

namespace stakes {
namespace {

struct Solve : Command {
    sell_wait::Attitude agent;
    double sigma = 0;
    sell_wait::Market market{.latest = 0};
    std::string format = "table";

    Options options() override {
        Options all{bounded("--lambda", "Risk attitude; above 0 is averse", &agent.lambda, -1000, 1000),
                    bounded("--sigma", "The SD of a frame's evidence", &sigma, 0.3, 30),
                    bounded("--cost", "Of each frame of waiting", &agent.cost, 0, 1e6),
                    bounded("--frames", "Of a trial; the default is 180", &market.frames, 2, 600),
                    bounded("--earliest", "Switch frame; the default is 2", &market.earliest, 2, 600),
                    bounded("--latest", "Switch frame; the default is the last", &market.latest, 2, 600),
                    bounded("--good-reward", "The default is 2.5", &market.good_reward, -1e6, 1e6),
                    bounded("--bad-reward", "The default is 1", &market.bad_reward, -1e6, 1e6),
                    {"--format", "Of the results", &format, false, {"table", "json"}}};
        all[0].required = all[1].required = all[2].required = true;
        return all;
    }

    int run(const Lab& /*lab*/, const Work& /*work*/) override {
        if (market.latest == 0) market.latest = market.frames;
        if (market.earliest > market.latest || market.latest > market.frames)
            refuse("--earliest, --latest and --frames must not decrease, but are {}, {} and {}", market.earliest,
                   market.latest, market.frames);
        const double gap = market.good_reward - market.bad_reward;
        if (gap <= 0) refuse("--good-reward must be above --bad-reward");
        // Beyond this the grid no longer resolves the small chances that such an agent cares about.
        if (std::abs(agent.lambda) * gap > 4.5)
            refuse("--lambda must be from {0} to {1} for these rewards", plain(-4.5 / gap), plain(4.5 / gap));
        const sell_wait::Solution found = sell_wait::solve_and_watch(market, sigma, {&agent, 1}, 64'000)[0];

        Table table({"first_state", "mean_sale_frame", "sold_good", "quantiles"});
        std::string json;
        for (const auto& [state, behaviour] : {std::pair{"good", found.good_first}, {"bad", found.bad_first}}) {
            std::vector<int> frames;
            for (const double share : sell_wait::quantile_shares)
                frames.push_back(sell_wait::sale_quantile(behaviour.sold_by, share));
            table.add({state, behaviour.mean_sale_frame, behaviour.sold_good, fmt::to_string(fmt::join(frames, ", "))});
            json +=
                fmt::format(R"("{}_first": {{"mean_sale_frame": {:.3f}, "sold_good": {:.5f}, "quantiles": [{}]}}, )",
                            state, behaviour.mean_sale_frame, behaviour.sold_good, fmt::join(frames, ", "));
        }
        print(
            format == "json"
                ? fmt::format(
                      R"({{"lambda": {}, "sigma": {}, "cost": {}, "frames": {}, "earliest": {}, "latest": {}, "certainty_equivalent": {:.5f}, {}"simulated_certainty_equivalent": {:.5f}}})"
                      "\n",
                      agent.lambda, sigma, agent.cost, market.frames, market.earliest, market.latest,
                      found.certainty_equivalent, json, found.simulated_certainty_equivalent)
                : fmt::format("Certainty equivalent: {:.4f} solved, {:.4f} simulated\n\n{}", found.certainty_equivalent,
                              found.simulated_certainty_equivalent, to_aligned(table)));
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::solve() { return std::make_unique<Solve>(); }

}  // namespace stakes

#include "experiments/sell_wait/solve_command.hpp"

#include <fmt/format.h>

#include "engine/table/json.hpp"
#include "engine/table/writing.hpp"
#include "experiments/sell_wait/agents/solution.hpp"

namespace stakes::sell_wait {
namespace {

constexpr int watched_trials = 64'000;
// Of lambda times the gap between the rewards. Beyond it the grid no longer resolves the small chances that such an
// agent cares about.
constexpr double strongest_attitude = 4.5;

std::vector<int> quantiles_of(const Behaviour& behaviour) {
    std::vector<int> frames;
    for (const double share : quantile_shares) frames.push_back(sale_quantile(behaviour.sold_by, share));
    return frames;
}

std::string solution_text(const Solution& found) {
    Table table({"first_state", "mean_sale_frame", "sold_good", "quantiles"});
    for (const auto& [state, behaviour] : {std::pair{"good", found.good_first}, {"bad", found.bad_first}})
        table.add({state, behaviour.mean_sale_frame, behaviour.sold_good,
                   fmt::to_string(fmt::join(quantiles_of(behaviour), ", "))});
    return fmt::format("Certainty equivalent: {:.4f} solved, {:.4f} simulated\n\n{}", found.certainty_equivalent,
                       found.simulated_certainty_equivalent, to_aligned(table));
}

struct Solve : TaskCommand {
    Attitude agent;
    double sigma = 0;
    Market market{.latest = 0};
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

    std::string run() override {
        if (market.latest == 0) market.latest = market.frames;
        if (market.earliest > market.latest || market.latest > market.frames)
            refuse("--earliest, --latest and --frames must not decrease, but are {}, {} and {}", market.earliest,
                   market.latest, market.frames);
        const double gap = market.good_reward - market.bad_reward;
        if (gap <= 0) refuse("--good-reward must be above --bad-reward");
        if (std::abs(agent.lambda) * gap > strongest_attitude)
            refuse("--lambda must be from -{0} to {0} for these rewards", plain(strongest_attitude / gap));
        const Solution found = solve_and_watch(market, sigma, {&agent, 1}, watched_trials)[0];
        return format == "json" ? json(found) : solution_text(found);
    }

    std::string json(const Solution& found) const {
        JsonFields fields{{"/lambda", agent.lambda},
                          {"/sigma", sigma},
                          {"/cost", agent.cost},
                          {"/frames", market.frames},
                          {"/earliest", market.earliest},
                          {"/latest", market.latest},
                          {"/certainty_equivalent", found.certainty_equivalent}};
        for (const auto& [key, behaviour] :
             {std::pair<std::string, Behaviour>{"/good_first", found.good_first}, {"/bad_first", found.bad_first}}) {
            fields.emplace_back(key + "/mean_sale_frame", behaviour.mean_sale_frame);
            fields.emplace_back(key + "/sold_good", behaviour.sold_good);
            for (const int frame : quantiles_of(behaviour)) fields.emplace_back(key + "/quantiles/-", frame);
        }
        fields.emplace_back("/simulated_certainty_equivalent", found.simulated_certainty_equivalent);
        return to_json(fields, JsonLayout::one_line);
    }
};

}  // namespace

std::unique_ptr<TaskCommand> solve_command() { return std::make_unique<Solve>(); }

}  // namespace stakes::sell_wait

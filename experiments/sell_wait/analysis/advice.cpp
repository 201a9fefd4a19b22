#include <fmt/core.h>

#include <algorithm>

#include "experiments/sell_wait/agents/solution.hpp"
#include "experiments/sell_wait/analysis/analysis.hpp"
#include "experiments/sell_wait/player.hpp"

namespace stakes::sell_wait {

Advice advise(const Design& design, const Work& work) {
    const Market& market = design.market;
    const double most = lambda_ladder(market).most;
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

Names methods(const Dataset& data) {
    const Design& design = design_of(*data.people[0].design);
    Names paragraphs;
    Names described;
    for (int condition = 0; condition < std::ssize(data.conditions) && !data.imported; ++condition) {
        const Person* person = data.anyone_in(condition);
        if (person == nullptr) continue;
        const Design& own = design_of(*person->design);
        const std::string text = fmt::format(
            "The task had {}. Dots drifted {} in the good state. Each block had one coherence and one cost, both told "
            "to the participant, in the order of a balanced Latin "
            "square; switch frames were stratified within each cell. A cost cue of {} s was followed by still dots for "
            "{} to {} s, and feedback lasted {} s. {} {} came first.{}",
            join(own.outline().description, "; "), own.good_direction, own.cue_seconds, own.least_wait_seconds,
            own.most_wait_seconds, own.feedback_seconds,
            own.equal_time ? "The time saved by a sale was added to the pause after it."
                           : "A sale shortened the trial.",
            counted(own.practice_trials, "practice trial"),
            own.motion_check.mode == "staircase"
                ? " Each participant's coherences were scaled by a two-down, one-up staircase."
                : "");
        if (index_of(described, text) >= 0) continue;
        described.push_back(text);
        paragraphs.push_back(
            (described.size() == 1
                 ? "Participants chose when to sell in a market shown by random dots, as in Höft et al. "
                 : "Condition " + data.conditions[condition] + " differed. ") +
            text);
    }
    const Ladder lambda = lambda_ladder(design.market);
    Names model_costs;
    for (const double cost : design.fit.model_costs) model_costs.push_back(plain(cost));
    paragraphs.push_back(fmt::format(
        "Agents with exponential utility were solved by backward induction over their beliefs{}. Lambda ({} to {}), a "
        "sigma for each coherence (1 to 12), a motor delay "
        "(0 to 40 frames, with an SD of 3) and a lapse rate (0.001 to 0.2) were fitted to each participant by maximum "
        "likelihood, given each trial's switch frame, with "
        "95% profile-likelihood intervals. A leaky accumulator was fitted in the same way. Following the paper, agents "
        "were also fitted to the 0.1, 0.3, 0.5, 0.7 and 0.9 "
        "quantiles of the sale frame in each cell, and participants were grouped by k-means on those quantiles.",
        model_costs.empty() ? "" : ", assuming costs of " + join(model_costs), plain(lambda.least),
        plain(lambda.most)));
    paragraphs.push_back(
        fmt::format("These choices are Stakes's or this study's, and not the paper's: {}the quantiles used, the bounds "
                    "on lambda and sigma, the likelihood models and the accumulator.",
                    data.imported ? ""
                                  : "the coherences and costs; the range and stratification of switch frames; the "
                                    "blocks and their order; all properties of the dots; "
                                    "the cue, fixation mark, jittered wait and handling of early presses; equal trial "
                                    "durations; the practice; "));
    paragraphs.emplace_back(
        "Reference: Höft, N., Guo, R., Laschos, V., Jeung, S., Ostwald, D., and Obermayer, K. Risk sensitivity under "
        "partially observable Markov decision processes.");
    return paragraphs;
}

}  // namespace stakes::sell_wait

#include <fmt/core.h>

#include <algorithm>

#include "experiments/sell_wait/analysis/analysis.hpp"

namespace stakes::sell_wait {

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
            join(own.any_outline().description, "; "), own.good_direction, own.cue_seconds, own.least_wait_seconds,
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
                 : "Condition " + data.condition_label(condition) + " differed. ") +
            text);
    }
    const ParameterGrid lambda = lambda_grid(design.market);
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

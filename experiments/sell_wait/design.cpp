#include "experiments/sell_wait/design.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stakes::sell_wait {

void MotionCheck::describe(SettingVisitor& visitor) {
    visitor.field(one_of("mode",
                         "\"check\" scores each coherence. \"staircase\" scales them all, so that the lowest is judged "
                         "right 71% of the time.",
                         {"off", "check", "staircase"}),
                  &mode);
    visitor.field({"trials", "How many clouds are judged.", "", 2, 1000}, &trials);
    visitor.field({"frames", "How long each is shown.", "frames", 2, 600}, &frames);
    visitor.field(one_of("keys", "For left and for right.", bindable_key_names()), &keys);
    if (keys.size() != 2 || keys[0] == keys[1]) visitor.object("keys", "needs two different keys");
    if (mode == "off") visitor.idle({"trials", "frames", "keys"}, "while mode is \"off\"");
}

void FitSettings::describe(SettingVisitor& visitor) {
    visitor.field({"model_costs", "The costs that the agents assume, one for each of costs. Empty uses those paid.",
                   "points a frame", 0, 1e6},
                  &model_costs);
    visitor.field({"groups", "How many groups k-means makes, given three people for each.", "", 1, 9}, &groups);
}

void Design::describe(SettingVisitor& visitor) {
    visitor.field({"coherences", "Each dot's chance of carrying the signal on a frame. Up to 8 levels.", "", 0, 1},
                  &coherences);
    visitor.field({"costs", "What waiting costs. Up to 8 levels.", "points a frame", 0, 1e6}, &costs);
    visitor.field({"trials_per_cell", "For each first state, coherence and cost.", "", 1, 2000}, &trials_per_cell);
    visitor.field({"block_trials", "Trials between breaks, all with one coherence and one cost.", "", 2, 4000},
                  &block_trials);
    visitor.field({"practice_trials", "Unpaid trials before the first block.", "", 0, 1000}, &practice_trials);
    visitor.field({"frames", "Of dots, at 60 a second. The sale is forced on the last.", "frames", 2, 600},
                  &market.frames);
    visitor.field({"earliest_switch", "The first frame that may show the second state.", "frame", 2, 600},
                  &market.earliest);
    visitor.field({"latest_switch", "The last such frame.", "frame", 2, 600}, &market.latest);
    visitor.field({"good_reward", "For selling in the good state.", "points", -1e6, 1e6}, &market.good_reward);
    visitor.field({"bad_reward", "For selling in the bad state.", "points", -1e6, 1e6}, &market.bad_reward);
    visitor.field({"money_per_point", "What each point pays.", "money", 0, 1e6}, &money_per_point);
    visitor.field(
        one_of("key", "Sells. So does any button of a game pad, unless this names one.", bindable_key_names()), &key);
    visitor.field(one_of("good_direction", "Where the dots drift in the good state.", {"left", "right"}),
                  &good_direction);
    visitor.field({"cue_seconds", "How long the cost is shown before each trial.", "seconds", 0, 10}, &cue_seconds);
    visitor.field({"least_wait_seconds", "Then the dots stand still for at least this long,", "seconds", 0.05, 10},
                  &least_wait_seconds);
    visitor.field({"most_wait_seconds", "and at most this long.", "seconds", 0.05, 10}, &most_wait_seconds);
    visitor.field({"feedback_seconds", "How long the payoff is shown.", "seconds", 0.1, 10}, &feedback_seconds);
    visitor.field(
        {"equal_time",
         "Add the time that a sale saves to the pause after it, so that haste is not fitted as risk seeking."},
        &equal_time);
    visitor.field(one_of("damaged_trials",
                         "Trials that lost frames or focus are always marked. They can also be repeated once, at the "
                         "end of their block, or left out of analyses.",
                         {"mark", "repeat", "exclude"}),
                  &damaged_trials);
    visitor.part({"dots", "The cloud of dots."}, dots);
    visitor.part({"motion_check", "A block of left-or-right judgements before the task."}, motion_check);
    visitor.part({"fit", "How the agents are fitted."}, fit);
    visitor.part(aside({"words", "What participants read. A page's first line is its title."}), words);
    if (visitor.sound()) check(visitor);
}

void Design::check(SettingVisitor& visitor) const {
    for (auto [name, levels] : {std::pair{"coherences", coherences}, std::pair{"costs", costs}}) {
        std::ranges::sort(levels);
        if (levels.empty() || levels.size() > most_levels || std::ranges::adjacent_find(levels) != levels.end())
            visitor.object(name, "needs 1 to 8 different values");
    }
    if (block_trials % 2 != 0 || 2 * trials_per_cell % block_trials != 0) {
        visitor.object(
            "block_trials",
            fmt::format("is {0}, but must be even and divide the {1} trials of each coherence and cost. {1} would do.",
                        block_trials, 2 * trials_per_cell));
    }
    if (market.latest > market.frames)
        visitor.object("latest_switch",
                       fmt::format("is {}, after the last frame. Make it {} or less.", market.latest, market.frames));
    if (market.earliest > market.latest) visitor.object("earliest_switch", "is after latest_switch");
    if (market.good_reward <= market.bad_reward) visitor.object("good_reward", "must be above bad_reward");
    if (least_wait_seconds > most_wait_seconds) visitor.object("least_wait_seconds", "is above most_wait_seconds");
    if (!fit.model_costs.empty() && fit.model_costs.size() != costs.size())
        visitor.object("fit", fmt::format("needs {} model_costs, one for each of costs, or none", costs.size()));
    if (visitor.sound() && motion_check.mode == "staircase" && std::ranges::min(coherences) == 0)
        visitor.object("coherences", "cannot hold 0 when a staircase scales them");
}

double Design::model_cost(double paid) const {
    const auto found = std::ranges::find(costs, paid);
    return found == costs.end() || fit.model_costs.empty() ? paid : fit.model_costs[found - costs.begin()];
}

// Over the switches that anyone can be dealt, which are one from each stratum in every cell.
std::pair<double, double> Design::extreme_points() const {
    const int switch_frames = market.latest - market.earliest + 1;
    double least = 0;
    double most = 0;
    for (const double cost : costs) {
        for (int stratum = 0; stratum < trials_per_cell; ++stratum) {
            const int earliest = market.earliest + stratum * switch_frames / trials_per_cell;
            const int latest = market.earliest + ((stratum + 1) * switch_frames - 1) / trials_per_cell;
            // A market that starts good, and one that starts bad.
            least += market.payoff(false, market.frames, cost) +
                     std::min(market.payoff(false, latest - 1, cost), market.payoff(true, market.frames, cost));
            most += market.good_reward + std::max(market.bad_reward, market.payoff(true, earliest, cost));
        }
    }
    const auto levels = static_cast<double>(coherences.size());
    return {levels * least, levels * most};
}

Outline Design::outline(std::uint64_t /*seed*/) const {
    const auto [least_points, most_points] = extreme_points();
    const double dots_seconds = market.frames / (equal_time ? 60.0 : 120.0);
    const double trial_seconds =
        cue_seconds + (least_wait_seconds + most_wait_seconds) / 2 + dots_seconds + feedback_seconds + 0.2;
    const bool checks = motion_check.mode != "off";
    const int blocks = trials() / block_trials;
    Outline outline{.trials = trials(),
                    .minutes = ((trials() + practice_trials) * trial_seconds +
                                (checks ? 2.5 * motion_check.trials : 0) + blocks * std::min(30, block_trials)) /
                                   60 +
                               0.15 * static_cast<double>(words.instructions.size() + 1),
                    .least_pay = least_points * money_per_point,
                    .most_pay = most_points * money_per_point,
                    .degrees = dots.aperture + dots.size,
                    .keys = {key_named(key)}};
    if (checks)
        outline.keys.insert(outline.keys.end(), {key_named(motion_check.keys[0]), key_named(motion_check.keys[1])});
    for (int button = 0; button < most_buttons; ++button) outline.keys.push_back(button_key(button));
    outline.description = {
        fmt::format("{} in {}: 2 first states × coherences {} × costs {} a frame, {} each", counted(trials(), "trial"),
                    counted(blocks, "block"), fmt::join(coherences, "/"), fmt::join(costs, "/"), trials_per_cell),
        fmt::format("{} frames, with the switch on frame {} to {}; {} points in the good state and {} in the bad",
                    market.frames, market.earliest, market.latest, market.good_reward, market.bad_reward),
        fmt::format("dots of {}° at {}°/s, {} per square degree, in an aperture of {}°; {}, {} noise, {} signal dots, "
                    "{} lifetime",
                    dots.size, dots.speed, dots.density, dots.aperture, counted(dots.sets, "set"), dots.noise,
                    dots.signal, dots.lifetime == 0 ? "unlimited" : fmt::format("{}-frame", dots.lifetime))};
    if (damaged_trials == "repeat")
        outline.description.emplace_back("a damaged trial is repeated, and pays again on top of the usual pay");
    return outline;
}

}  // namespace stakes::sell_wait

#pragma once

#include "engine/core/task.hpp"
#include "experiments/sell_wait/market.hpp"
#include "stimuli/dots.hpp"

namespace stakes::sell_wait {

constexpr std::size_t most_levels = 8;  // of coherence, and of cost

struct MotionCheck {
    std::string mode = "off";
    int trials = 40;
    int frames = 30;
    Names keys{"F", "J"};

    void describe(SettingVisitor& visitor);
};

struct FitSettings {
    Numbers model_costs;
    int groups = 5;

    void describe(SettingVisitor& visitor);
};

struct Words {
    Names instructions{
        "The market\nOn each round you hold a share, and you decide when to sell it.\n\nA cloud of dots shows the "
        "market. Most "
        "dots jump about, but some drift together. When they drift {good_side}, the market is good. When they drift "
        "{bad_side}, it is bad.",
        "Selling\nPress {key} to sell. You get {good} points if the market is good at that moment, and {bad} if it is "
        "bad.\n\nThe market is as likely to start good as bad. It switches once in every round, at a random moment.",
        "Waiting\nWaiting shows you more, but it costs points for as long as you wait. If you have not sold after "
        "{seconds} "
        "seconds, the share is sold for you.\n\nKeep your eyes on the cross, and do not press before the dots move. "
        "100 points "
        "are worth {money}."};
    std::string equal_time =
        "Take the time you need\nEvery round lasts equally long. If you sell early, the pause that follows is longer, "
        "so you will not finish any sooner.";
    std::string before_practice =
        "First, a short practice\nThese rounds do not count. After each one you will see what the market was when you "
        "sold.";
    std::string block =
        "Block {block} of {blocks}\nIn this block, the drift is {motion} ({coherence} of the dots), and "
        "the cost of "
        "waiting is {cost_level} ({cost} points a second).\n\nRest for as long as you like before you go on.";
    std::string cue = "Waiting costs {cost} a second";
    std::string too_early = "Too early";
    std::string sold = "You sold in a {state} market";
    std::string forced = "Time ran out: sold in a {state} market";
    std::string sum = "{reward} for the share, minus {cost} for waiting";
    std::string total = "Total: {total}";
    std::string practice = "Practice";
    Names states{"good", "bad"};
    Names sides{"left", "right"};
    Names motion{"faint", "moderate", "clear"};
    Names cost_levels{"low", "medium", "high"};
    std::string check_instructions =
        "Which way do the dots drift?\nYou will see a brief cloud of dots. Most jump about, but some drift "
        "together.\n\nPress {left} if they drift left, and {right} if they drift right. If you are unsure, guess.";
    std::string check_question = "Left ({left}) or right ({right})?";
    Names check_feedback{"Correct", "Wrong"};
    std::string summary = "You earned {total} points in the market, worth {money}.";

    void describe(SettingVisitor& visitor);
};

struct Design : Task {
    Numbers coherences{0.4, 0.15};
    Numbers costs{0.009, 0.002};
    int trials_per_cell = 60;
    int block_trials = 60;
    int practice_trials = 8;
    Market market;
    double money_per_point = 0.005;
    std::string key = "Space";
    std::string good_direction = "left";
    double cue_seconds = 0.6;
    double least_wait_seconds = 0.3;
    double most_wait_seconds = 0.7;
    double feedback_seconds = 1;
    bool equal_time = true;
    std::string damaged_trials = "mark";
    DotSettings dots;
    MotionCheck motion_check;
    FitSettings fit;
    Words words;

    int block_kinds() const { return static_cast<int>(coherences.size() * costs.size()); }
    int trials() const { return 2 * trials_per_cell * block_kinds(); }
    int direction(bool good) const { return good == (good_direction == "left") ? -1 : 1; }
    double model_cost(double paid) const;

    void describe(SettingVisitor& visitor) override;
    std::unique_ptr<Task> copy() const override { return std::make_unique<Design>(*this); }
    Outline outline(std::uint64_t seed) const override;
    std::unique_ptr<Run> begin(const TaskContext& context, const Apparatus& apparatus) const override;

private:
    void check(SettingVisitor& visitor) const;
    std::pair<double, double> extreme_points() const;
};

inline const Design& design_of(const Task& task) { return dynamic_cast<const Design&>(task); }

}  // namespace stakes::sell_wait

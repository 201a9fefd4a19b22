#include <fmt/core.h>

#include "experiments/sell_wait/design.hpp"

namespace stakes::sell_wait {

void Words::describe(SettingVisitor& visitor) {
    const Names facts{"key", "good", "bad", "good_side", "bad_side", "seconds", "money"};
    const auto list = [&](const char* name, const char* help, Names& words, std::size_t count) {
        visitor.field(wording(name, help), &words);
        if (words.size() != count) visitor.object(name, fmt::format("needs exactly {} items", count));
    };
    visitor.field(pages("instructions", "Pages before the task. {money} is what 100 points pay.", facts),
                  &instructions);
    visitor.field(wording("equal_time", "A further page, if equal_time is true.", facts), &equal_time);
    visitor.field(wording("before_practice", "The page before the practice.", facts), &before_practice);
    visitor.field(
        wording("block", "The break before each block. The models assume that it tells the coherence and the cost.",
                {"block", "blocks", "trials", "motion", "coherence", "cost_level", "cost"}),
        &block);
    visitor.field(wording("cue", "Before each trial.", {"cost"}), &cue);
    visitor.field(wording("too_early", "After a press before the dots move."), &too_early);
    visitor.field(wording("sold", "Above the payoff.", {"state"}), &sold);
    visitor.field(wording("forced", "The same, after a forced sale.", {"state"}), &forced);
    visitor.field(wording("sum", "Below the payoff.", {"reward", "cost"}), &sum);
    visitor.field(wording("total", "Below that.", {"total"}), &total);
    visitor.field(wording("practice", "In place of the total, in the practice."), &practice);
    list("states", "The good and the bad market.", states, 2);
    list("sides", "Left and right.", sides, 2);
    list("motion", "The lowest, any middle, and the highest coherence.", motion, 3);
    list("cost_levels", "The lowest, any middle, and the highest cost.", cost_levels, 3);
    visitor.field(wording("check_instructions", "The page before the motion check.", {"left", "right"}),
                  &check_instructions);
    visitor.field(wording("check_question", "After each of its clouds.", {"left", "right"}), &check_question);
    list("check_feedback", "After a right and a wrong answer.", check_feedback, 2);
    visitor.field(wording("summary", "On the closing screen.", {"total", "money"}), &summary);
}

}  // namespace stakes::sell_wait

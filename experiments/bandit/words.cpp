#include "experiments/bandit/words.hpp"

#include <algorithm>

namespace stakes::bandit {

bool Words::promises_bonus() const {
    Names shown = instructions;
    shown.insert(shown.end(), {meter_note, deadline_note, before_practice, before_main, next_game, rest,
                               before_transfer, collected});
    return std::ranges::any_of(shown,
                               [](const std::string& text) { return text.find("{bonus}") != std::string::npos; });
}

void Words::describe(SettingVisitor& visitor) {
    const Names facts{"trials", "decks", "min",   "max",  "keys",  "criterion",
                      "bonus",  "total", "start", "game", "games", "deadline"};
    Names with_notes = facts;
    with_notes.insert(with_notes.end(), {"meter_note", "bonus_note"});
    const Names counts{"trial", "trials", "game", "games"};
    visitor.field(pages("instructions", "Pages before the task.", with_notes), &instructions);
    visitor.field(wording("meter_note", "Stands for {meter_note}, if the meter is shown.", facts), &meter_note);
    visitor.field(wording("bonus_note", "Stands for {bonus_note}, if there is a bonus and it is shown.", facts),
                  &bonus_note);
    visitor.field(wording("deadline_note", "Added to the last of those pages, if there is a deadline.", facts),
                  &deadline_note);
    visitor.field(wording("point_pay",
                          "Added to it too, if points pay. {money} is what 100 more points, as shown, add.", {"money"}),
                  &point_pay);
    visitor.field(wording("before_practice", "The page before the practice.", facts), &before_practice);
    visitor.field(wording("before_main", "The page after it.", facts), &before_main);
    visitor.field(wording("next_game", "The page before each further game. Empty shows none.", facts), &next_game);
    visitor.field(wording("rest", "The page of a break.", facts), &rest);
    visitor.field(wording("before_transfer", "The page before the transfer phase.", facts), &before_transfer);
    visitor.field(wording("prompt", "Above the decks."), &prompt);
    visitor.field(wording("forced", "In its place, on a forced draw."), &forced);
    visitor.field(wording("too_slow", "After a missed deadline."), &too_slow);
    visitor.field(wording("progress", "Below the decks.", counts), &progress);
    visitor.field(wording("practice", "The same, in the practice.", counts), &practice);
    visitor.field(wording("total", "Above them, if the total is shown without the meter.", {"total"}), &total);
    visitor.field(wording("key_separator", "Between the keys in a list of them."), &key_separator);
    visitor.field(wording("bonus", "Above the bonus sign."), &bonus);
    visitor.field(wording("yes", "On the sign."), &yes);
    visitor.field(wording("no", "On the sign."), &no);
    visitor.field(wording("won", "On the closing screen, with the bonus.", facts), &won);
    visitor.field(wording("missed", "On the closing screen, without it.", facts), &missed);
    visitor.field(wording("collected", "In place of that, if no bonus was shown.", facts), &collected);
    visitor.field(wording("earned", "Added to any of those, if points pay.", {"money"}), &earned);
}

}  // namespace stakes::bandit

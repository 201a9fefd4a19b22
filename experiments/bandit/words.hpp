#pragma once

#include "engine/core/settings.hpp"

namespace stakes::bandit {

struct Words {
    Names instructions{
        "The card game\nYou will draw {trials} cards, one at a time, from {decks} decks. Each card is worth between "
        "{min} and {max} points.\n\nThe decks are not equally good, and the best deck can change as you play. Try to "
        "collect as many points as you can.",
        "Drawing a card\nEach deck has its key shown under it. Press {keys} to draw from that deck.\n\n{meter_note} "
        "{bonus_note}"};
    std::string meter_note = "The meter on the right adds up your points.";
    std::string bonus_note = "If you end with {criterion} or more, you win a bonus of {bonus}.";
    std::string deadline_note = "You have {deadline} seconds for each choice.";
    std::string point_pay = "Your points also earn money: each 100 more points add {money}.";
    std::string before_practice =
        "First, a short practice\nThese decks are only for practice. They tell you nothing about the real ones, and "
        "their points do not count.";
    std::string before_main = "Now for the real game\nThe decks are new, and your points start from {start}.";
    std::string next_game =
        "Game {game} of {games}\nThe decks are new. What you learnt about the last ones no longer holds.";
    std::string rest = "Time for a break\nThe game goes on where you left it.";
    std::string before_transfer =
        "The last part\nYou will see the decks of this game again, two at a time. Choose the one that was worth more. "
        "No card is shown, so if you are unsure, follow your first impression.";
    std::string prompt = "PICK A CARD!";
    std::string forced = "TAKE THIS CARD";
    std::string too_slow = "TOO SLOW";
    std::string progress = "Card {trial} of {trials}";
    std::string practice = "Practice: card {trial} of {trials}";
    std::string total = "Total: {total}";
    std::string key_separator = " or ";
    std::string bonus = "Bonus";
    std::string yes = "Yes";
    std::string no = "No";
    std::string won = "You collected {total} points in the card game, and won the bonus of {bonus}.";
    std::string missed = "You collected {total} points in the card game. The bonus needed {criterion}.";
    std::string collected = "You collected {total} points in the card game.";
    std::string earned = "Your points are worth {money}.";

    // Whether any of what is shown in a game without a bonus names one.
    bool promises_bonus() const;
    void describe(SettingVisitor& visitor);
};

}  // namespace stakes::bandit

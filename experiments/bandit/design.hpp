#pragma once

#include "engine/core/task.hpp"

namespace stakes::bandit {

struct Deck {
    std::string name;
    Numbers means;
    Numbers lengths;
    Numbers cards;

    int size() const;
    void describe(SettingVisitor& visitor);
};

struct FitSettings {
    std::string start = "midpoint";
    double start_value = 0;
    double alpha_min = 0;
    double alpha_max = 1;
    double gamma_min = 0;
    double gamma_max = 100;
    double beta_max = 1;

    void describe(SettingVisitor& visitor);
};

struct Words {
    Names instructions{
        "The card game\nYou will draw {trials} cards, one at a time, from {decks} decks. Each card is worth between "
        "{min} and "
        "{max} points.\n\nThe decks are not equally good, and the best deck can change as you play. Try to collect as "
        "many "
        "points as you can.",
        "Drawing a card\nEach deck has its key shown under it. Press {keys} to draw from that deck.\n\nThe meter on "
        "the right "
        "adds up your points. If you end with {criterion} or more, you win a bonus of {bonus}."};
    std::string point_pay = "Your points also earn money: each 100 more points add {money}.";
    std::string before_practice =
        "First, a short practice\nThese decks are only for practice. They tell you nothing about the real ones, and "
        "their points do not count.";
    std::string before_main = "Now for the real game\nThe decks are new, and your points start from 0.";
    std::string prompt = "PICK A CARD!";
    std::string progress = "Card {trial} of {trials}";
    std::string practice = "Practice: card {trial} of {trials}";
    std::string key_separator = " or ";
    std::string bonus = "Bonus";
    std::string yes = "Yes";
    std::string no = "No";
    std::string won = "You collected {total} points in the card game, and won the bonus of {bonus}.";
    std::string earned = "Your points are worth {money}.";
    std::string missed = "You collected {total} points in the card game. The bonus needed {criterion}.";

    void describe(SettingVisitor& visitor);
};

// Points in these settings are adjusted points: as they are before the condition's scale and shift.
struct Design : Task {
    int trials = 20;
    std::string schedule = "trial";
    double reward_min = 1;
    double reward_max = 10;
    int spread = 2;
    double scale = 1;
    double shift = 0;
    double criterion = 120;
    double bonus = 2;
    double money_per_point = 0;
    int practice_trials = 6;
    Names keys;
    bool mouse = true;
    double reveal_seconds = 0.9;
    std::vector<Deck> decks{{"A", {3, 7}, {10, 10}}, {"B", {8, 3}, {10, 10}}};
    FitSettings fit;
    Words words;

    int deck_count() const { return static_cast<int>(decks.size()); }
    bool by_draw() const { return schedule == "draw"; }
    // The points on the screen for `adjusted` points over this many cards.
    double shown(double adjusted, int cards = 1) const;
    double money(double adjusted_total, bool finished) const;
    std::vector<Key> deck_keys() const;  // from left to right

    void describe(SettingVisitor& visitor) override;
    std::unique_ptr<Task> copy() const override { return std::make_unique<Design>(*this); }
    Outline outline(std::uint64_t seed) const override;
    std::unique_ptr<Run> begin(const TaskContext& context, const Apparatus& apparatus) const override;

private:
    void check_deck(SettingVisitor& visitor, std::size_t index) const;
};

inline const Design& design_of(const Task& task) { return dynamic_cast<const Design&>(task); }

}  // namespace stakes::bandit

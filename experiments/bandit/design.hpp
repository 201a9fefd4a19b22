#pragma once

#include "engine/core/task.hpp"
#include "experiments/bandit/deck.hpp"
#include "experiments/bandit/parts.hpp"
#include "experiments/bandit/words.hpp"

namespace stakes::bandit {

constexpr int most_played_decks = 8;
constexpr double half_turn_seconds = 0.1;  // of a card

// Decks that are on the screen together, by their places in the design.
struct Offering {
    std::string name;
    std::vector<int> decks;
    int times = 1;  // in a round
    Feedback feedback = Feedback::chosen;
    int forced = -1;
    bool transfer = false;
};

// Points in these settings are adjusted points: as they are before the condition's scale and shift.
struct Design : Task {
    std::string source;
    int trials = 20;
    int games = 1;
    std::string schedule = "trial";
    std::string dealt = "shared";
    bool restart = false;
    double reward_min = 1;
    double reward_max = 10;
    int spread = 2;
    double scale = 1;
    double shift = 0;
    double start_total = 0;
    double criterion = 120;
    double bonus = 2;
    double money_per_point = 0;
    int practice_trials = 6;
    int on_offer = 0;
    std::string sides = "counterbalanced";
    std::string feedback = "chosen";
    int transfer = 0;
    Names keys;
    bool mouse = true;
    double reveal_seconds = 0.9;
    std::vector<Deck> decks{{"A", {3, 7}, {10, 10}}, {"B", {8, 3}, {10, 10}}};
    std::vector<Offer> offers;
    std::vector<GameKind> game_kinds;
    Drift drift;
    Reversal reversal;
    Timing timing;
    Show show;
    FitSettings fit;
    Words words;

    int deck_count() const { return static_cast<int>(decks.size()); }
    int deck_named(const std::string& name) const { return index_of(names_of(decks), name); }
    bool by_draw() const { return schedule == "draw"; }
    bool has(Deck::Kind kind) const;
    bool has_losses() const;
    bool has_feedback(Feedback kind) const;
    bool has_forced_draws() const;
    bool offers_subsets() const;
    bool offers_bonus() const { return bonus > 0 && show.bonus; }
    // Whether nothing but the number of draws from each deck decides what a game earns.
    bool rewards_planning() const {
        return by_draw() && !offers_subsets() && !has_forced_draws() && !reversal.moves_cards();
    }
    bool drifts() const;
    int places() const;                       // the most decks on the screen
    int planned_cards() const;                // in all games, if none ends early
    std::vector<Offering> offerings() const;  // those of the transfer phase last

    // The points on the screen for `adjusted` points over this many cards.
    double shown(double adjusted, int cards = 1) const;
    bool wins(double adjusted_total, int cards) const {
        return shown(adjusted_total, cards) >= shown(criterion, planned_cards());
    }
    std::vector<Key> deck_keys() const;  // from left to right

    void describe(SettingVisitor& visitor) override;
    std::unique_ptr<Task> copy() const override { return std::make_unique<Design>(*this); }
    Outline outline(std::uint64_t seed) const override;
    std::unique_ptr<Run> begin(const TaskContext& context, const Apparatus& apparatus) const override;
    bool fills(std::string_view column) const override;
    int symbols_needed() const override { return show.deals_symbols() ? games * deck_count() : 0; }
    Names usual_models() const override { return fit.models; }
};

inline const Design& design_of(const Task& task) { return dynamic_cast<const Design&>(task); }

}  // namespace stakes::bandit

#pragma once

#include <algorithm>

#include "experiments/bandit/schedule.hpp"

namespace stakes::bandit {

// What a trial puts before the participant.
struct Turn {
    int game = 0;   // from 0
    int trial = 0;  // from 0, in the game or in the transfer phase
    int trials = 0;
    int stage = 0;           // how many reversals have passed
    int offer = 0;           // among the design's offerings
    std::vector<int> decks;  // from the left
    int forced = -1;
    Feedback feedback = Feedback::chosen;
    bool transfer = false;

    bool allows(int deck) const { return forced < 0 || forced == deck; }
};

using CardsOnOffer = std::array<Card, most_played_decks>;  // by deck

struct Tally {
    double total = 0;  // adjusted
    int cards = 0;
};

// The course of one participant's games, which follows from the seed and their choices. It knows no screen.
class Dealer {
public:
    static constexpr int miss = -1;

    // `order` has the decks as they lie from the left in the first game; empty is as listed.
    Dealer(const Design& design, std::uint64_t seed, std::vector<int> order = {});

    bool done() const { return done_; }
    const Turn& turn() const { return turn_; }
    const Offering& offering() const { return offerings_[turn_.offer]; }
    // In this game, if all the decks lay side by side.
    int usual_place(int deck) const { return static_cast<int>(std::ranges::find(order_, deck) - order_.begin()); }
    const GameKind* game_kind() const { return schedule_.kind(); }
    int played() const { return played_; }
    const Tally& earned() const { return earned_; }
    const Tally& seen() const { return seen_; }  // without the cards that were withheld

    // What each deck on offer holds, if that one is drawn from.
    CardsOnOffer cards_if(int chosen) const;
    double mean_if(int deck) const { return mean_if(deck, deck); }
    double mean_if(int deck, int chosen) const { return mean_at(deck, chosen == miss ? shift_ : shift_if(chosen)); }
    // Whether no deck on offer has a higher expected value. Where a design rewards planning, whether the best expected
    // total stays within reach.
    bool is_optimal(int deck);
    void take(int deck);

private:
    struct Slot {
        int offer;
        int arrangement = 0;
        int forced = -1;
    };

    void open_game();
    void open_stage();
    void plan(bool transfer, int trials);
    void lay_out();
    bool passes_stage(bool was_optimal);
    int shift_if(int chosen) const;
    int source_of(int deck, int shift) const;
    int index_in(int source) const;
    double mean_at(int deck, int shift) const;

    const Design* design_;
    std::uint64_t seed_;
    std::vector<int> order_;
    std::vector<Offering> offerings_;
    std::vector<std::vector<int>> circles_;  // by deck: those among which its cards move at a reversal
    Schedule schedule_;
    bool plans_;
    // The settings that every trial asks for.
    bool by_trial_;
    bool by_draw_;
    bool as_listed_;
    std::vector<Slot> slots_;
    Turn turn_;
    int last_trial_ = 0;  // of the game, whose means hold in the transfer phase
    Draws used_{};        // of each deck's cards, unless they follow the trial
    int shift_ = 0;
    bool has_chosen_ = false;
    int correct_ = 0;
    std::vector<int> misleads_;  // for each correct choice that the stage needs
    Tally earned_;
    Tally seen_;
    int played_ = 0;
    bool done_ = false;
};

}  // namespace stakes::bandit

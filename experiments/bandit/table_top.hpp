#pragma once

#include "experiments/bandit/dealer.hpp"
#include "experiments/bandit/record.hpp"
#include "stimuli/symbols.hpp"

namespace stakes::bandit {

// What lasts from one trial to the next, in the practice or in the games.
struct TableTop {
    // `order` has the decks as this person's sides put them.
    TableTop(Design played, const TaskContext& context, const Apparatus& screen, std::uint64_t cards_seed,
             const std::vector<int>& order);
    TableTop(const TableTop&) = delete;
    TableTop& operator=(const TableTop&) = delete;

    // In the dealer's present game.
    const Symbol& symbol_of(int deck) const;

    const Design design;
    const Apparatus* apparatus;
    std::uint64_t seed;
    Dealer dealer;
    Uses uses;
    double goal;  // the criterion, as shown
    bool shows_bonus;
    std::vector<Key> keys;  // from the left
    Names key_labels;
    std::vector<Symbol> symbols;
};

// As many decks as are ever on the screen, with cards that say nothing of the real ones.
Design practice_for(const Design& design, std::uint64_t seed);

}  // namespace stakes::bandit

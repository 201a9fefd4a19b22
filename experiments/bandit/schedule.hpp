#pragma once

#include "experiments/bandit/design.hpp"

namespace stakes::bandit {

// The decks' cards, in adjusted points. They follow from the seed and the segments, so conditions share them.
class Schedule {
public:
    using Draws = std::vector<int>;  // so far, from each deck

    Schedule(const Design& design, std::uint64_t seed);

    double card(int deck, const Draws& draws) const { return cards_[deck][index(deck, draws)]; }
    // By trial: whether no deck has a higher mean. By draw: whether the best expected total stays within reach.
    bool optimal(int deck, const Draws& draws) const;

    const Numbers& cards(int deck) const { return cards_[deck]; }
    const Numbers& means(int deck) const { return means_[deck]; }
    // Expected totals.
    double best_total() const { return extreme_total(Draws(cards_.size()), 1); }
    double worst_total() const { return -extreme_total(Draws(cards_.size()), -1); }

private:
    int index(int deck, const Draws& draws) const;
    double extreme_total(const Draws& draws, double sign) const;

    int trials_;
    bool by_draw_;
    std::vector<Numbers> cards_;
    std::vector<Numbers> means_;
};

}  // namespace stakes::bandit

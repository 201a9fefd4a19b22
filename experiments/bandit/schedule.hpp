#pragma once

#include "experiments/bandit/best_draws.hpp"
#include "experiments/bandit/design.hpp"

namespace stakes::bandit {

// The decks' cards, in adjusted points. They follow from the seed and the segments, so conditions share them.
class Schedule {
public:
    Schedule(const Design& design, std::uint64_t seed);

    double card(int deck, const Draws& draws) const { return cards_[deck][index(deck, draws)]; }
    // By trial: whether no deck has a higher mean. By draw: whether the best expected total stays within reach.
    bool optimal(int deck, const Draws& draws);

    const Numbers& cards(int deck) const { return cards_[deck]; }
    const Numbers& means(int deck) const { return means_[deck]; }
    // The most and the least that any sequence of choices earns.
    double best_total() const { return most_from(cards_); }
    double worst_total() const;
    double best_expected_total() const { return most_from(means_); }

private:
    int index(int deck, const Draws& draws) const;
    double most_from(const std::vector<Numbers>& decks) const;

    int trials_;
    bool by_draw_;
    std::vector<Numbers> cards_;
    std::vector<Numbers> means_;
    BestDraws best_draws_;  // of the means
};

}  // namespace stakes::bandit

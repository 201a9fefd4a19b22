#pragma once

#include "experiments/bandit/best_draws.hpp"

namespace stakes::bandit {

// One game's cards, in adjusted points: one for each deck and trial. They follow from the seed and the decks, so
// conditions share them.
class Schedule {
public:
    Schedule(const Design& design, std::uint64_t seed, int game = 0);

    int trials() const { return trials_; }
    const GameKind* kind() const { return kind_; }  // null unless the design lists kinds
    Card card(int deck, int index) const {
        return {cards_[deck][index], losses_[deck].empty() ? 0 : losses_[deck][index]};
    }
    const Numbers& cards(int deck) const { return cards_[deck]; }
    const Numbers& means(int deck) const { return means_[deck]; }
    // Each card's expected value. It differs from its mean where the range clips normal cards.
    const Numbers& expected(int deck) const { return expected_[deck].empty() ? means_[deck] : expected_[deck]; }

    // The rest is for a design that rewards planning. Whether the best expected total stays within reach:
    bool keeps_best(int deck, const Draws& draws);
    double best_expected_total() const { return plans_by_expectation().plan({}).total; }

private:
    BestDraws plans_by_expectation() const;

    const GameKind* kind_ = nullptr;
    int trials_;
    std::vector<Numbers> cards_;
    std::vector<Numbers> losses_;  // empty for a deck without
    std::vector<Numbers> means_;
    std::vector<Numbers> expected_;
    std::optional<BestDraws> best_draws_;  // once it is needed
};

}  // namespace stakes::bandit

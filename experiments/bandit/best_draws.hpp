#pragma once

#include <array>
#include <cstdint>
#include <numeric>

#include "experiments/bandit/design.hpp"

namespace stakes::bandit {

using Draws = std::array<std::int16_t, most_played_decks>;  // from each deck

inline int count_of(const Draws& draws) { return std::accumulate(draws.begin(), draws.end(), 0); }

// Plans for decks whose cards come in order, so that only the number of draws from each matters.
class BestDraws {
public:
    struct Plan {
        Draws draws{};  // in the whole game
        double total = -infinity;
    };

    BestDraws() = default;
    // Each deck has a card for every trial.
    explicit BestDraws(const std::vector<Numbers>& decks);

    // The best that includes the draws made so far. Its time follows the number of segments, not that of the cards.
    Plan plan(const Draws& made) const;
    // Whether the best total stays within reach. It plans again only when a draw leaves the last plan.
    bool keeps_best(int deck, const Draws& made);

private:
    std::vector<Numbers> sums_;            // by deck: of its first n cards
    std::vector<std::vector<int>> falls_;  // by deck: each n whose next card is lower than its last
    double rounding_ = 0;                  // totals that differ by no more are equal
    Draws planned_from_{};
    std::optional<Plan> last_;
};

}  // namespace stakes::bandit

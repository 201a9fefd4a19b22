#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "experiments/sell_wait/market.hpp"

namespace stakes::sell_wait {

// When each of many agents sells, for either first state and any switch frame, as counts of simulated trials.
// Before the switch an agent cannot know when it will come, so one curve serves all switch frames. After it, there is
// a curve for each of some thirty switch frames (the knots), and those between are interpolated at equal lag.
class SaleTable {
public:
    using Count = std::uint16_t;

    SaleTable(const Market& market, std::size_t agents);

    const Market& market() const { return market_; }
    const std::vector<int>& knots() const { return knots_; }
    std::span<Count> counts() { return counts_; }

    // Trials still unsold as each frame begins: from frame 1 with no switch, or from a knot's own frame.
    Count* before(std::size_t agent, bool good_first) { return &counts_[start(agent, good_first)]; }
    Count* after(std::size_t agent, bool good_first, std::size_t knot) {
        return before(agent, good_first) + offsets_[knot];
    }

    // The chance that the sale comes on each frame or later, from frame `from` on. Any frames may be asked for.
    void unsold(std::size_t agent, bool good_first, int switch_frame, int from, std::span<float> chances) const;

    // Starts fetching what unsold() will read up to `frame`.
    void prefetch(std::size_t agent, bool good_first, int switch_frame, int frame) const;

private:
    std::size_t start(std::size_t agent, bool good_first) const {
        return (2 * agent + (good_first ? 1 : 0)) * offsets_.back();
    }

    Market market_;
    std::vector<int> knots_;
    std::vector<int> knot_below_;  // by switch frame
    std::vector<std::size_t> offsets_;
    std::vector<Count> counts_;
};

// What an agent does on one first state, over all switch frames.
struct Behaviour {
    std::vector<double> sold_by;  // frame 1 first
    double mean_sale_frame = 0;
    double sold_good = 0;
    double mean_utility = 0;
};

Behaviour behaviour(const SaleTable& table, std::size_t agent, bool good_first, double lambda = 0, double cost = 0);

constexpr double quantile_shares[] = {0.1, 0.3, 0.5, 0.7, 0.9};

// The first frame by which `share` of the trials are sold.
int sale_quantile(std::span<const double> sold_by, double share);

}  // namespace stakes::sell_wait

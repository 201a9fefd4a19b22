#include "experiments/sell_wait/agents/sale_table.hpp"

#include <algorithm>

#include "engine/model/vectorised.hpp"
#include "experiments/sell_wait/agents/solver.hpp"

namespace stakes::sell_wait {

SaleTable::SaleTable(const Market& market, std::size_t agents) : market_(market), knot_below_(market.latest + 1) {
    // Behaviour changes fastest at either end of the range.
    const int widest = std::max(1, (market.latest - market.earliest + 1) / 22);
    for (int frame = market.earliest; frame < market.latest;
         frame += std::min(
             {widest, 1 + (frame - market.earliest) / 3, 1 + (market.latest - frame) / 2, market.latest - frame})) {
        knots_.push_back(frame);
    }
    knots_.push_back(market.latest);
    offsets_.push_back(market.frames);
    for (int knot = 0; knot < std::ssize(knots_); ++knot) {
        offsets_.push_back(offsets_.back() + market.frames - knots_[knot] + 1);
        std::fill(knot_below_.begin() + knots_[knot], knot_below_.end(), knot);
    }
    counts_.resize(2 * agents * offsets_.back());
}

void SaleTable::prefetch(std::size_t agent, bool good_first, int switch_frame, int frame) const {
    const Count* unswitched = &counts_[start(agent, good_first)];
    const std::size_t low = knot_below_[switch_frame];
    __builtin_prefetch(unswitched + std::min(frame, switch_frame) - 1);
    for (const std::size_t knot : {low, std::min(low + 1, knots_.size() - 1)}) {
        __builtin_prefetch(unswitched + offsets_[knot]);
        __builtin_prefetch(unswitched + offsets_[knot] +
                           std::clamp(frame - switch_frame, 0, market_.frames - knots_[knot]));
    }
}

void SaleTable::unsold(std::size_t agent, bool good_first, int switch_frame, int from, std::span<float> chances) const {
    const Count* unswitched = &counts_[start(agent, good_first)];
    const std::size_t low = knot_below_[switch_frame];
    const std::size_t high = std::min(low + 1, knots_.size() - 1);
    const Count* earlier = unswitched + offsets_[low];
    const Count* later = unswitched + offsets_[high];
    const float trial = 1.0F / static_cast<float>(unswitched[0]);
    const float reached = trial * static_cast<float>(unswitched[switch_frame - 1]);
    // A knot that no simulated trial reached unsold has nothing to say.
    float lean = high == low || later[0] == 0
                     ? 0
                     : static_cast<float>(switch_frame - knots_[low]) / static_cast<float>(knots_[high] - knots_[low]);
    if (earlier[0] == 0) lean = 1;
    const float earlier_weight = reached * (1 - lean) / std::max(1.0F, static_cast<float>(earlier[0]));
    const float later_weight = reached * lean / std::max(1.0F, static_cast<float>(later[0]));
    const int last_lag = market_.frames - knots_[high];

    const int end = from + static_cast<int>(chances.size());
    vectorised([=, this] {
        int frame = from;
        for (; frame < std::min(end, 1); ++frame) chances[frame - from] = 1;
        for (; frame < std::min(end, switch_frame + 1); ++frame)
            chances[frame - from] = trial * static_cast<float>(unswitched[frame - 1]);
        for (; frame < std::min(end, switch_frame + last_lag + 1); ++frame) {
            chances[frame - from] = earlier_weight * static_cast<float>(earlier[frame - switch_frame]) +
                                    later_weight * static_cast<float>(later[frame - switch_frame]);
        }
        for (; frame < std::min(end, market_.frames + 1); ++frame) {
            chances[frame - from] = earlier_weight * static_cast<float>(earlier[frame - switch_frame]) +
                                    later_weight * static_cast<float>(later[last_lag]);
        }
        for (; frame < end; ++frame) chances[frame - from] = 0;
    });
}

Behaviour behaviour(const SaleTable& table, std::size_t agent, bool good_first, double lambda, double cost) {
    const Market& market = table.market();
    std::vector<float> unsold(market.frames + 1);
    std::vector<float> sold_early(market.frames);  // before the switch
    std::vector<float> sold_late(market.frames);
    for (int switch_frame = market.earliest; switch_frame <= market.latest; ++switch_frame) {
        table.unsold(agent, good_first, switch_frame, 1, unsold);
        for (int at = 0; at < switch_frame - 1; ++at) sold_early[at] += unsold[at] - unsold[at + 1];
        for (int at = switch_frame - 1; at < market.frames; ++at) sold_late[at] += unsold[at] - unsold[at + 1];
    }
    const auto worth = [&](bool good, int frame) { return utility(lambda, market.payoff(good, frame, cost)); };
    Behaviour found;
    double sold = 0;
    for (int frame = 1; frame <= market.frames; ++frame) {
        const double early = sold_early[frame - 1] / (market.latest - market.earliest + 1.0);
        const double late = sold_late[frame - 1] / (market.latest - market.earliest + 1.0);
        found.sold_by.push_back(sold += early + late);
        found.mean_sale_frame += frame * (early + late);
        found.sold_good += good_first ? early : late;
        if (early + late > 0) found.mean_utility += early * worth(good_first, frame) + late * worth(!good_first, frame);
    }
    return found;
}

int sale_quantile(std::span<const double> sold_by, double share) {
    return 1 + static_cast<int>(
                   std::ranges::find_if(sold_by.first(sold_by.size() - 1), [&](double sold) { return sold >= share; }) -
                   sold_by.begin());
}

}  // namespace stakes::sell_wait

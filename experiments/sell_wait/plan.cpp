#include "experiments/sell_wait/plan.hpp"

#include <algorithm>

namespace stakes::sell_wait {
namespace {

// One from each of `count` equal strata, so that every cell spans the range evenly.
std::vector<int> switch_frames(const Market& market, int count, Random random) {
    std::vector<int> frames(count);
    for (int stratum = 0; stratum < count; ++stratum) {
        frames[stratum] = market.earliest + static_cast<int>((stratum + random.uniform()) *
                                                             (market.latest - market.earliest + 1) / count);
    }
    random.shuffle(frames);
    return frames;
}

Item of_kind(const Design& design, int kind, bool good_first) {
    return {.good_first = good_first,
            .coherence = design.coherences[kind / design.costs.size()],
            .cost = design.costs[kind % design.costs.size()]};
}

}  // namespace

std::vector<Item> plan_trials(const Design& design, const TaskContext& context) {
    std::vector<std::vector<int>> switches(2 * static_cast<std::size_t>(design.block_kinds()));
    for (int cell = 0; cell < std::ssize(switches); ++cell)
        switches[cell] =
            switch_frames(design.market, design.trials_per_cell, Random(context.session_seed, "switches", cell));
    std::vector<int> order = balanced_order(context.study_seed, "blocks", context.place, design.block_kinds());
    std::vector<Item> plan;
    // Each further round runs backwards, which evens out practice and tiredness within a person.
    for (int block = 1; std::ssize(plan) < design.trials(); std::ranges::reverse(order)) {
        for (const int kind : order) {
            std::vector<int> good_first(design.block_trials);
            std::fill_n(good_first.begin(), design.block_trials / 2, 1);
            Random(context.session_seed, "first states", block).shuffle(good_first);
            for (const int good : good_first) {
                Item& item = plan.emplace_back(of_kind(design, kind, good == 1));
                item.number = static_cast<int>(plan.size());
                item.block = block;
                item.switch_frame = switches[2 * kind + good].back();
                switches[2 * kind + good].pop_back();
            }
            ++block;
        }
    }
    return plan;
}

std::vector<Item> plan_practice(const Design& design, const TaskContext& context) {
    const std::vector<int> switches =
        switch_frames(design.market, design.practice_trials, Random(context.session_seed, "practice"));
    std::vector<Item> plan;
    for (int index = 0; index < design.practice_trials; ++index) {
        Item& item =
            plan.emplace_back(of_kind(design, index / 2 % design.block_kinds(),
                                      balanced_option(context.session_seed, "practice states", index, 2) == 0));
        item.number = index + 1;
        item.switch_frame = switches[index];
    }
    return plan;
}

}  // namespace stakes::sell_wait

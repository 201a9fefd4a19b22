#include "experiments/sell_wait/sales.hpp"

#include <algorithm>

namespace stakes::sell_wait {
namespace {

int rank(const Sample& sorted, double value) {
    return static_cast<int>(std::ranges::lower_bound(sorted, value) - sorted.begin());
}

// The design's levels, unless the trials have others, as a staircase or someone's file does.
Sample levels_for(const Sample& designed, const Sample& seen) {
    const Sample sorted = distinct(designed);
    const Sample own = distinct(seen);
    return std::ranges::includes(sorted, own) ? sorted : own;
}

Layout layout_with(const Design& design, std::size_t levels, Sample costs) {
    Layout layout{design.market, static_cast<int>(levels), std::move(costs)};
    for (const double cost : layout.costs) layout.model_costs.push_back(design.model_cost(cost));
    return layout;
}

}  // namespace

Sample distinct(Sample values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

Sample Layout::agent_costs() const { return distinct(model_costs); }

std::string Layout::level_name(int level) const {
    return level == 0 ? "low" : level == levels - 1 ? "high" : std::to_string(level + 1);
}

std::string Layout::sigma_name(int level) const { return "sigma_" + level_name(level); }

Layout layout_of(const Design& design) { return layout_with(design, design.coherences.size(), distinct(design.costs)); }

std::vector<Sample> Sales::frames_by_cell() const {
    std::vector<Sample> frames(layout.cells());
    for (const Sale& sale : trials) frames[layout.index(sale.cell)].push_back(sale.frame);
    return frames;
}

bool Sales::has_level(int level) const {
    return std::ranges::any_of(trials, [&](const Sale& sale) { return sale.cell.level == level; });
}

Sales sales_of(const Dataset& data, const Person& person) {
    const Design& design = design_of(*person.design);
    const Sample frames = data.numbers(person, "sale_frame");
    const Sample switches = data.numbers(person, "switch_frame");
    const Sample excluded = data.numbers(person, "excluded");
    Sample coherence = data.numbers(person, "coherence");
    Sample cost = data.numbers(person, "cost");
    for (std::size_t at = 0; at < person.count; ++at) {
        if (std::isnan(frames[at])) coherence[at] = cost[at] = missing;
    }
    const Sample levels = levels_for(design.coherences, coherence);
    Sales sales{layout_with(design, levels.size(), levels_for(design.costs, cost))};
    const Column& first_state = data.trials["first_state"];
    const int good = index_of(first_state.levels(), "good");
    for (std::size_t at = 0; at < person.count; ++at) {
        if (std::isnan(frames[at]) || excluded[at] == 1) continue;
        sales.trials.push_back({{rank(levels, coherence[at]), rank(sales.layout.costs, cost[at]),
                                 first_state.level(person.first + at) == good},
                                static_cast<int>(switches[at]),
                                static_cast<int>(frames[at])});
    }
    return sales;
}

}  // namespace stakes::sell_wait

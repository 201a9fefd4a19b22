#include "experiments/sell_wait/fitting/prediction.hpp"

#include <algorithm>

namespace stakes::sell_wait {

std::vector<Family::Part> blend_for(const Family& family, const Layout& layout, const Estimates& estimates, int level) {
    Sample shape;
    for (const ParameterGrid& grid : family.shape)
        shape.push_back(
            grid.position(find_estimate(estimates, grid.name) == nullptr ? 0 : value_of(estimates, grid.name)));
    std::vector<Family::Part> parts =
        family.blend(shape, family.sigma.position(value_of(estimates, layout.sigma_name(level))));
    std::erase_if(parts, [](const Family::Part& part) { return part.weight == 0; });
    return parts;
}

Sample predicted_sold_by(const Family& family, const Layout& layout, const Estimates& estimates, const Cell& cell) {
    const int frames = layout.market.frames;
    const Delays delays(value_of(estimates, "delay"));
    const double lapse = value_of(estimates, "lapse");
    Sample agent(frames);
    for (const Family::Part& part : blend_for(family, layout, estimates, cell.level)) {
        const Behaviour each =
            behaviour(family.table, family.agent(part.shape_index, part.sigma_node, layout.model_costs[cell.cost]),
                      cell.good_first);
        for (int at = 0; at < frames; ++at) agent[at] += part.weight * each.sold_by[at];
    }
    Sample sold_by(frames, 1);
    for (int at = 0; at + 1 < frames; ++at) {
        double planned = 0;
        for (int delay = 0; delay < std::ssize(delays.chance) && delays.first + delay <= at; ++delay)
            planned += delays.chance[delay] * agent[at - delays.first - delay];
        sold_by[at] = std::clamp((1 - lapse) * planned + lapse * (at + 1) / frames, 0.0, 1.0);
    }
    return sold_by;
}

}  // namespace stakes::sell_wait

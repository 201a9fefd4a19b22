#include "experiments/sell_wait/agents/family.hpp"

#include <algorithm>

namespace stakes::sell_wait {

double ParameterGrid::value(double position) const {
    const double share = position / (nodes - 1);
    return logarithmic ? least * std::pow(most / least, share) : std::lerp(least, most, share);
}

double ParameterGrid::position(double value) const {
    return (nodes - 1) *
           (logarithmic ? std::log(value / least) / std::log(most / least) : (value - least) / (most - least));
}

ParameterGrid::Blend ParameterGrid::blend(double position) const {
    const int below = std::clamp(static_cast<int>(position), 0, nodes - 2);
    const double t = position - below;
    const std::array weights{t * (-1 + t * (2 - t)) / 2, 1 + t * t * (3 * t - 5) / 2, t * (1 + t * (4 - 3 * t)) / 2,
                             t * t * (t - 1) / 2};
    const std::array slopes{(-1 + t * (4 - 3 * t)) / 2, t * (9 * t - 10) / 2, (1 + t * (8 - 9 * t)) / 2,
                            t * (3 * t - 2) / 2};
    Blend blend{std::max(0, below - 1)};
    blend.count = std::min(nodes, below + 3) - blend.first;
    const auto add = [&](int node, int from, double factor) {
        blend.weight.at(node - blend.first) += factor * weights[from];
        blend.slope.at(node - blend.first) += factor * slopes[from];
    };
    for (int at = 0; at < 4; ++at) {
        const int node = below - 1 + at;
        const int nearest = std::clamp(node, 0, nodes - 1);
        // Beyond an end, the last two nodes go on in a straight line.
        add(nearest, at, node == nearest ? 1 : 2);
        if (node != nearest) add(2 * nearest - node, at, -1);
    }
    return blend;
}

Family::Family(const Market& market, std::vector<ParameterGrid> shape_grids, Sample agent_costs)
    : shape(std::move(shape_grids)),
      costs(std::move(agent_costs)),
      table(market, costs.size() * shapes() * sigma.nodes) {}

int Family::shapes() const { return shape[0].nodes * (shape.size() > 1 ? shape[1].nodes : 1); }

std::size_t Family::agent(int shape_index, int sigma_node, double cost) const {
    const std::size_t cost_index = costs.size() == 1 ? 0 : std::ranges::find(costs, cost) - costs.begin();
    return (sigma_node * costs.size() + cost_index) * shapes() + shape_index;
}

std::vector<Family::Part> Family::blend(std::span<const double> shape_positions, double sigma_position) const {
    const ParameterGrid::Blend a = shape[0].blend(shape_positions[0]);
    const ParameterGrid::Blend b =
        shape.size() > 1 ? shape[1].blend(shape_positions[1]) : ParameterGrid::Blend{0, 1, {1}};
    const ParameterGrid::Blend c = sigma.blend(sigma_position);
    std::vector<Part> parts;
    for (int i = 0; i < a.count; ++i) {
        for (int j = 0; j < b.count; ++j) {
            for (int k = 0; k < c.count; ++k) {
                const Part part{(b.first + j) * shape[0].nodes + a.first + i,
                                c.first + k,
                                a.weight[i] * b.weight[j] * c.weight[k],
                                {a.slope[i] * b.weight[j] * c.weight[k], a.weight[i] * b.slope[j] * c.weight[k],
                                 a.weight[i] * b.weight[j] * c.slope[k]}};
                if (part.weight != 0 || part.slope != std::array<double, 3>{}) parts.push_back(part);
            }
        }
    }
    return parts;
}

ParameterGrid lambda_grid(const Market& market) {
    const double most = 3 / (market.good_reward - market.bad_reward);
    return {"lambda", -most, most, 21};
}

ParameterGrid threshold_grid() { return {"threshold", 0, 5, 16}; }
ParameterGrid leak_grid() { return {"leak", 0.01, 0.5, 6, true}; }

}  // namespace stakes::sell_wait

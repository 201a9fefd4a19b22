#include "experiments/sell_wait/agents/family.hpp"

#include <algorithm>

namespace stakes::sell_wait {

double Ladder::value(double position) const {
    const double share = position / (rungs - 1);
    return logarithmic ? least * std::pow(most / least, share) : std::lerp(least, most, share);
}

double Ladder::position(double value) const {
    return (rungs - 1) *
           (logarithmic ? std::log(value / least) / std::log(most / least) : (value - least) / (most - least));
}

Ladder::Blend Ladder::blend(double position) const {
    const int below = std::clamp(static_cast<int>(position), 0, rungs - 2);
    const double t = position - below;
    const std::array weights{t * (-1 + t * (2 - t)) / 2, 1 + t * t * (3 * t - 5) / 2, t * (1 + t * (4 - 3 * t)) / 2,
                             t * t * (t - 1) / 2};
    const std::array slopes{(-1 + t * (4 - 3 * t)) / 2, t * (9 * t - 10) / 2, (1 + t * (8 - 9 * t)) / 2,
                            t * (3 * t - 2) / 2};
    Blend blend{std::max(0, below - 1)};
    blend.count = std::min(rungs, below + 3) - blend.first;
    const auto add = [&](int rung, int from, double factor) {
        blend.weight.at(rung - blend.first) += factor * weights[from];
        blend.slope.at(rung - blend.first) += factor * slopes[from];
    };
    for (int at = 0; at < 4; ++at) {
        const int rung = below - 1 + at;
        const int nearest = std::clamp(rung, 0, rungs - 1);
        // Beyond an end, the last two rungs go on in a straight line.
        add(nearest, at, rung == nearest ? 1 : 2);
        if (rung != nearest) add(2 * nearest - rung, at, -1);
    }
    return blend;
}

Family::Family(const Market& market, std::vector<Ladder> shape_ladders, Sample agent_costs)
    : shape(std::move(shape_ladders)),
      costs(std::move(agent_costs)),
      table(market, costs.size() * shapes() * sigma.rungs) {}

int Family::shapes() const { return shape[0].rungs * (shape.size() > 1 ? shape[1].rungs : 1); }

std::size_t Family::agent(int shape_index, int sigma_rung, double cost) const {
    const std::size_t cost_index = costs.size() == 1 ? 0 : std::ranges::find(costs, cost) - costs.begin();
    return (sigma_rung * costs.size() + cost_index) * shapes() + shape_index;
}

std::vector<Family::Part> Family::blend(std::span<const double> shape_positions, double sigma_position) const {
    const Ladder::Blend a = shape[0].blend(shape_positions[0]);
    const Ladder::Blend b = shape.size() > 1 ? shape[1].blend(shape_positions[1]) : Ladder::Blend{0, 1, {1}};
    const Ladder::Blend c = sigma.blend(sigma_position);
    std::vector<Part> parts;
    for (int i = 0; i < a.count; ++i) {
        for (int j = 0; j < b.count; ++j) {
            for (int k = 0; k < c.count; ++k) {
                const Part part{(b.first + j) * shape[0].rungs + a.first + i,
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

Ladder lambda_ladder(const Market& market) {
    const double most = 3 / (market.good_reward - market.bad_reward);
    return {"lambda", -most, most, 21};
}

std::vector<Ladder> accumulator_ladders() { return {{"threshold", 0, 5, 16}, {"leak", 0.01, 0.5, 6, true}}; }

}  // namespace stakes::sell_wait

#include "experiments/sell_wait/agents/solver.hpp"

#include <algorithm>
#include <cmath>

#include "experiments/sell_wait/agents/kernel.hpp"

namespace stakes::sell_wait {
namespace {

double chance_at(int point, int points) {
    const double t = std::min(1.0, point / (points - 1.0));
    return t * t / (t * t + (1 - t) * (1 - t));
}

// Weights on the grid's chances that give the expected value after a frame is seen from `chance`.
std::vector<double> observation_weights(double chance, double sigma, int points) {
    const double separation = 2 / sigma;
    std::vector<double> weights(points);
    double total = 0;
    for (int slice = -300; slice <= 300; ++slice) {
        const double z = slice * 0.02;
        const double density = std::exp(-z * z / 2);
        total += density;
        for (const bool good : {true, false}) {
            const double root =
                std::sqrt(chance) *
                std::exp(std::clamp((good ? 1 : -1) * separation * (separation / 2 + z) / 2, -80.0, 80.0));
            const double position = (points - 1) * root / (root + std::sqrt(1 - chance));
            const int first = std::clamp(static_cast<int>(position) - 1, 0, points - 4);
            const auto stencil = cubic_weights(position - first);
            for (int at = 0; at < 4; ++at) weights[first + at] += density * (good ? chance : 1 - chance) * stencil[at];
        }
    }
    for (double& weight : weights) weight /= total;
    return weights;
}

BeliefGrid make_grid(double sigma, const Resolution& resolution) {
    const int chances = resolution.chances;
    BeliefGrid grid{resolution};
    const auto axis = [](int points) {
        std::vector<float> found(points + lanes);
        for (int point = 0; point < std::ssize(found); ++point)
            found[point] = static_cast<float>(chance_at(point, points));
        return found;
    };
    grid.chance_at = axis(chances);
    grid.good_share_at = axis(grid.good_shares);
    grid.bad_share_at = axis(grid.bad_shares);
    for (int top = 0; top < chances; top += 4) {
        std::vector<std::array<float, 4>> columns(chances);
        for (int row = 0; row < 4; ++row) {
            const std::vector<double> weights = observation_weights(chance_at(top + row, chances), sigma, chances);
            for (int column = 0; column < chances; ++column)
                columns[column][row] = std::abs(weights[column]) < 1e-8 ? 0 : static_cast<float>(weights[column]);
        }
        const auto used = [](const std::array<float, 4>& column) { return column != std::array<float, 4>{}; };
        const auto first = std::ranges::find_if(columns, used);
        grid.observation.push_back({static_cast<int>(first - columns.begin()),
                                    {first, std::find_if(columns.rbegin(), columns.rend(), used).base()}});
    }
    return grid;
}

}  // namespace

double utility(double lambda, double payoff) { return lambda == 0 ? payoff : -std::expm1(-lambda * payoff) / lambda; }

double certainty_equivalent(double lambda, double expected_utility) {
    return lambda == 0 ? expected_utility : -std::log1p(-lambda * expected_utility) / lambda;
}

PerAgent Policy::threshold(int frame, const Belief& belief) const {
    PerAgent odds;
    sellers_at(*this, frame, belief, &odds);
    return odds;
}

std::uint32_t Policy::sellers(int frame, const Belief& belief) const {
    return sellers_at(*this, frame, belief, nullptr);
}

// Exponential utility factors wealth out: U(y - cost) = U(-cost) + exp(lambda cost) U(y). For the same reason payoffs
// can be measured from the middle of the two rewards, which keeps single precision enough.
Policy solve(const Market& market, double sigma, std::span<const Attitude> agents, const Resolution& resolution) {
    const BeliefGrid grid = make_grid(sigma, resolution);
    const double middle = (market.good_reward + market.bad_reward) / 2;
    const double half_gap = market.good_reward - middle;
    Utilities utilities;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const auto [lambda, full_cost] = agents[std::min(lane, agents.size() - 1)];
        const double cost =
            std::min(full_cost, 2 * half_gap);  // nobody waits at this cost, and a higher one could overflow
        utilities.good.each[lane] = static_cast<float>(utility(lambda, half_gap));
        utilities.bad.each[lane] = static_cast<float>(utility(lambda, -half_gap));
        utilities.waiting_cost.each[lane] = static_cast<float>(utility(lambda, -cost));
        utilities.growth.each[lane] = static_cast<float>(std::exp(lambda * cost));
    }

    const auto cells = static_cast<std::size_t>(grid.good_shares) * grid.bad_shares;
    Policy policy{resolution, std::vector<PerAgent>(market.frames * cells)};
    std::vector<PerAgent> now(cells * grid.chances);
    std::vector<PerAgent> later(now.size());
    for (int frame = market.frames; frame >= 1; --frame) {
        std::swap(now, later);
        back_up(grid, utilities, static_cast<float>(market.hazard(frame + 1)),
                frame == market.frames ? nullptr : later.data(), now.data(), &policy.thresholds[(frame - 1) * cells]);
    }

    // A trial starts at even odds, which lie between the two middle points, with nothing switched yet.
    const PerAgent* start = &now[now.size() - grid.chances / 2 - 2];
    const auto stencil = cubic_weights(1.5);
    for (std::size_t lane = 0; lane < agents.size(); ++lane) {
        double value = 0;
        for (int at = 0; at < 4; ++at) value += stencil[at] * start[at].each[lane];
        policy.certainty_equivalents[lane] = middle + certainty_equivalent(agents[lane].lambda, value);
    }
    return policy;
}

}  // namespace stakes::sell_wait

#pragma once

#include <array>
#include <string>

#include "engine/model/statistics.hpp"
#include "experiments/sell_wait/agents/sale_table.hpp"

namespace stakes::sell_wait {

constexpr double least_sigma = 1;
constexpr double most_sigma = 12;

// Evenly spaced values of a parameter, or of its logarithm. A position counts them from 0, and may lie between two.
struct ParameterGrid {
    std::string name;
    double least = 0;
    double most = 1;
    int nodes = 2;
    bool logarithmic = false;

    double value(double position) const;
    double position(double value) const;

    // Catmull-Rom weights, and their slopes, on up to four nodes. They sum to 1, so a blend of distributions is one
    // too.
    struct Blend {
        int first = 0;
        int count = 0;
        std::array<double, 4> weight{};
        std::array<double, 4> slope{};
    };
    Blend blend(double position) const;
};

// Agents over a grid of parameters: one or two that shape the policy, sigma, and each cost.
struct Family {
    Family(const Market& market, std::vector<ParameterGrid> shape_grids, Sample agent_costs);

    std::vector<ParameterGrid> shape;
    ParameterGrid sigma{"sigma", least_sigma, most_sigma, 20, true};
    Sample costs;  // one NaN if cost makes no difference to these agents
    SaleTable table;

    int shapes() const;  // combinations of the shape's nodes, the first grid running fastest
    std::size_t agent(int shape_index, int sigma_node, double cost) const;

    struct Part {
        int shape_index;
        int sigma_node;
        double weight;
        std::array<double, 3> slope;  // by each shape grid's position, and last by sigma's
    };
    // The solved agents whose blend stands for one in between.
    std::vector<Part> blend(std::span<const double> shape_positions, double sigma_position) const;
};

// The paper's agents. Lambda's range is set by the gap between the rewards: -2 to 2 for 2.5 and 1.
ParameterGrid lambda_grid(const Market& market);
// The accumulator's.
ParameterGrid threshold_grid();
ParameterGrid leak_grid();

}  // namespace stakes::sell_wait

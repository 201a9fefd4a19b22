#pragma once

#include "engine/analysis/dataset.hpp"
#include "experiments/sell_wait/design.hpp"

namespace stakes::sell_wait {

struct Cell {
    int level = 0;  // of coherence, from the lowest
    int cost = 0;   // of Layout::costs
    bool good_first = true;
};

// What a person's fits depend on, apart from their trials. People who share it share agents, and can be grouped.
struct Layout {
    Market market;
    int levels = 0;
    Sample costs;        // as paid, from the lowest
    Sample model_costs;  // as the agents assume

    int cells() const { return 2 * levels * static_cast<int>(costs.size()); }
    int index(const Cell& cell) const {
        return (cell.level * static_cast<int>(costs.size()) + cell.cost) * 2 + (cell.good_first ? 0 : 1);
    }
    Cell cell(int index) const {
        return {index / 2 / static_cast<int>(costs.size()), index / 2 % static_cast<int>(costs.size()), index % 2 == 0};
    }
    Sample agent_costs() const;  // the different model costs
    std::string level_name(int level) const;
    std::string sigma_name(int level) const;
    auto operator<=>(const Layout&) const = default;
};

Layout layout_of(const Design& design);

struct Sale {
    Cell cell;
    int switch_frame = 0;
    int frame = 0;

    bool good() const { return Market::is_good(cell.good_first, switch_frame, frame); }
};

// One person's trials, or one group's, without those that the study excludes.
struct Sales {
    Layout layout;
    std::vector<Sale> trials;

    std::vector<Sample> frames_by_cell() const;
    bool has_level(int level) const;
};

Sales sales_of(const Dataset& data, const Person& person);

// The different values, from the lowest.
Sample distinct(Sample values);

}  // namespace stakes::sell_wait

#pragma once

#include "engine/analysis/dataset.hpp"
#include "engine/analysis/findings.hpp"

namespace stakes::bandit {

// A mean over participants at each of some places, such as trials or blocks.
struct Curve {
    using Add = std::function<void(int series, int place, double value)>;  // places count from 0; NaN adds nothing

    std::string name;
    std::string caption;
    Axis x;
    Axis y;
    std::function<void(const Person&, const Add&)> gather;
    std::string place = "trial";  // the table's name for it
    Names series;                 // such as offers; each condition then has a panel
    double rule = missing;
};

// Its figure and its table. Each participant counts once at a place, with the mean of their values there.
void add_curve(Section& section, const Dataset& data, const Curve& curve);

}  // namespace stakes::bandit

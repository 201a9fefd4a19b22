#pragma once

#include "engine/figure/figure.hpp"

namespace stakes {

// An axis fitted to its marks, with round ticks.
struct Scale {
    double least = 0;
    double most = 1;
    Sample ticks;
    Names labels;

    double share(double value) const { return (value - least) / (most - least); }
};

Scale x_scale(const Panel& panel, int most_ticks);
Scale y_scale(const Panel& panel, int most_ticks);

}  // namespace stakes

#pragma once

#include "experiments/sell_wait/fitting/sale_likelihood.hpp"

namespace stakes::sell_wait {

// The chance that a person with these estimates, motor delay and lapses included, has sold by each frame.
Sample predicted_sold_by(const Family& family, const Layout& layout, const Estimates& estimates, const Cell& cell);

// The agents whose blend has these estimates' shape (lambda is 0 if absent) and this coherence's sigma.
std::vector<Family::Part> blend_for(const Family& family, const Layout& layout, const Estimates& estimates, int level);

}  // namespace stakes::sell_wait

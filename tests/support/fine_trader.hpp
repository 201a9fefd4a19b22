#pragma once

#include "experiments/sell_wait/sales.hpp"

namespace stakes::sell_wait {

// A session of `design`, played frame by frame by an agent solved at exactly these parameters on a finer grid than the
// fits use, with fresh noise. It shares neither their tables nor their interpolation.
Sales play_finely(const Design& design, const Estimates& parameters, std::uint64_t seed);

}  // namespace stakes::sell_wait

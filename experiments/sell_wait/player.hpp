#pragma once

#include "experiments/sell_wait/agents/family.hpp"
#include "experiments/sell_wait/sales.hpp"

namespace stakes::sell_wait {

// A plausible sigma for a coherence: 2 at 0.4, and 5.3 at 0.15.
double usual_sigma(double coherence);

Estimates draw_trader(const Design& design, const ModelInfo& model, const Estimates& given, Random& random);

// Draws each sale from the blend of solved agents, and adds a motor delay and lapses if the parameters have them.
std::unique_ptr<Player> make_player(const Design& design, const Family& family, const Estimates& parameters,
                                    const Random& random);

// Turns an agent's sale frame into a person's.
int with_motor_noise(int frame, int frames, const Estimates& parameters, Random& random);

}  // namespace stakes::sell_wait

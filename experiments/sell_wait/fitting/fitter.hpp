#pragma once

#include "experiments/sell_wait/agents/library.hpp"
#include "experiments/sell_wait/fitting/quantiles.hpp"

namespace stakes::sell_wait {

std::vector<ModelInfo> agent_models();

// The family that a model's agents come from.
const Family& family_for(AgentLibrary& library, const std::string& model, const Layout& layout, const Work& work);

Fits fit_people(AgentLibrary& library, const Dataset& data, const Names& models, const Work& work);

}  // namespace stakes::sell_wait

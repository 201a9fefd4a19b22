#pragma once

#include "engine/analysis/experiment.hpp"
#include "experiments/sell_wait/agents/library.hpp"
#include "experiments/sell_wait/sales.hpp"

namespace stakes::sell_wait {

// risk.cpp: each person's lambda, and whether to believe it.
Estimates outcomes(const Dataset& data, const Person& person);
Findings risk(const Dataset& data, const Fits& fits);
Findings distances(const Dataset& data, const Fits& fits);

// groups.cpp: the paper's Table 1 and Figures 3 and 4.
Findings groups(AgentLibrary& library, const Dataset& data, const Fits& fits, const Work& work);

// curves.cpp: sale times, and the agent behind them.
Sample sold_by(const Sample& sale_frames, int frames);
Panel cell_panel(const Layout& layout, int cell);
Figure portrait(AgentLibrary& library, const Dataset& data, const Person& person, std::span<const Fit> fits,
                const Work& work);
Section policy(const Dataset& data, const Fits& fits);

// advice.cpp: a design before it is run, and in a paper.
Advice advise(const Design& design, const Work& work);
Names methods(const Dataset& data);

}  // namespace stakes::sell_wait

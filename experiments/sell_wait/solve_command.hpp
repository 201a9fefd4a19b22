#pragma once

#include "engine/analysis/experiment.hpp"

namespace stakes::sell_wait {

std::unique_ptr<TaskCommand> solve_command();

}  // namespace stakes::sell_wait

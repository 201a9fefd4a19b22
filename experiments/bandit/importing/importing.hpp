#pragma once

#include "engine/analysis/experiment.hpp"

namespace stakes::bandit {

std::vector<Role> file_roles();
Options file_flags();

// Gives imported trials the columns that a study's have, and refuses those that would fit to wrong numbers.
void adopt_trials(Import& import);

}  // namespace stakes::bandit

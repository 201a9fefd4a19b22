#pragma once

#include "engine/analysis/experiment.hpp"

namespace stakes::sell_wait {

std::vector<Role> file_roles();

// Refuses trials that the design cannot have produced, and gives the rest the form that a study's have.
void adopt_trials(Import& import);

}  // namespace stakes::sell_wait

#pragma once

#include "engine/formula/model.hpp"

namespace stakes::formula {

// Finds what each name is and what it depends on, and fills in what follows from that. Throws ModelFault.
void check_names(Model& model);

// Tries the model on made-up games of several sizes. Throws ModelFault if its bounds cross, or if its probabilities sum
// to 1 in none of them.
void check_on_examples(const Model& model);

}  // namespace stakes::formula

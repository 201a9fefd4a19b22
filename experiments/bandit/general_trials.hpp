#pragma once

#include "engine/analysis/importing.hpp"

// The columns of a file that make a trial more than a choice and its reward.

namespace stakes::bandit {

constexpr int most_decks = 256;

// Makes the reward from a gain and a loss if there is none. Afterwards `gain` is filled only where the reward is that
// gain less a loss.
void settle_gains(Import& import);

// Checks forced choices and the decks on offer, and says what was found. Afterwards `forced` holds 0 and 1, and options
// are spelt as choices are.
void settle_kinds_of_trial(Import& import);

}  // namespace stakes::bandit

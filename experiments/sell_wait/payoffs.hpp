#pragma once

#include "engine/importing/import.hpp"

namespace stakes::sell_wait {

// Throws Doubt if a file's payoffs show other rewards than its design is taken to have.
void check_payoffs(Import& import);

}  // namespace stakes::sell_wait

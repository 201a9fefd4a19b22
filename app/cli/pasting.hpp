#pragma once

#include "engine/importing/doubt.hpp"

namespace stakes {

// The cause, and for each fix the words of `call` with its flags, as a line that a shell takes as it is.
std::string with_commands(const Doubt& doubt, const Names& call);

}  // namespace stakes

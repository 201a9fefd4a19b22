#pragma once

#include "engine/importing/source.hpp"

namespace stakes {

// Fills `meanings` for each role. Only a trial's cell has to make sense: other records hold what they like.
void interpret_roles(Source& source);

}  // namespace stakes

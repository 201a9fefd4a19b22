#pragma once

#include "engine/importing/source.hpp"

namespace stakes {

// Puts the files' rows together, in one Source for each experiment that their columns belong to. Each has the roles
// that names alone give. The sources refer to `reading`.
std::deque<Source> collect_rows(std::span<const Path> files, Experiments experiments, const Reading& reading);

}  // namespace stakes

#pragma once

#include "engine/importing/roles.hpp"

// Tables with a row for each person and a column for each trial.

namespace stakes {

// The files of --wide as one table with a row for each trial, whose columns are named after their roles.
Sheet from_matrices(const Reading& reading, std::span<const Role> roles);

bool looks_like_matrix(const Names& header);

// Throws Doubt, with the flags that the files' names and headers suggest.
[[noreturn]] void doubt_matrices(std::span<const Path> files, const Reading& reading, std::span<const Role> roles);

}  // namespace stakes

#pragma once

#include "engine/core/files.hpp"
#include "engine/study/study.hpp"

namespace stakes {

// Reads the pictures and tables of items that the study names, so that it needs its folder no longer. Throws
// InputError for one that is missing or has a mistake.
Study with_files(Study study, const Path& folder);

}  // namespace stakes

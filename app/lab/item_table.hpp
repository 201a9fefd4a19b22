#pragma once

#include "engine/core/files.hpp"
#include "engine/study/questionnaire.hpp"

namespace stakes {

// Gives the questionnaire an item for each row. Throws InputError with the file and line.
void read_items(Questionnaire& questionnaire, const Path& file);

}  // namespace stakes

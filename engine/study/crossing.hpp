#pragma once

#include "engine/study/study.hpp"

namespace stakes {

// Makes the study's tasks and conditions from those declared: a task for each combination of the levels that vary
// within a session, and a condition for each combination of the rest. Objects where levels do not go together.
void cross_factors(Study& study, SettingVisitor& visitor);

}  // namespace stakes

#pragma once

#include "app/lab/lab.hpp"

namespace stakes {

// The program's tasks and a third, which nothing outside this folder knows.
Lab lab_with_flanker();

}  // namespace stakes

#pragma once

#include "engine/core/strings.hpp"

namespace stakes {

struct Killed {
    int sessions = 0;
    int trials = 0;
    int with_a_card_showing = 0;
    Names faults;
};

// Kills real sessions at random moments, resuming each time, and checks the database after every kill.
Killed kill_sessions(int kills, int seed);

}  // namespace stakes

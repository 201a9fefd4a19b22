#pragma once

#include <map>

#include "engine/core/random.hpp"
#include "engine/session/recorder.hpp"
#include "engine/session/setup.hpp"

namespace stakes {

using Players = std::map<std::string, std::unique_ptr<Player>, std::less<>>;  // by task name

struct SimulatedSession {
    std::vector<Attempt> trials;
    Progress progress;
};

// For a task with no model: presses any key that answers a trial, within a second of its onset.
std::unique_ptr<Player> make_guesser(const Task& design, const Random& random);

// Plays a whole session through the real loop, drawing nothing and skipping from one event to the next.
SimulatedSession simulate(const Study& study, const Assignment& assignment, std::uint64_t seed, const Players& players);

}  // namespace stakes

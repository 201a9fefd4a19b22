#pragma once

#include "engine/core/file_system.hpp"
#include "engine/core/parallel.hpp"

namespace stakes {

// Held while a participant is playing on this machine. Empty if the cache folder cannot be written.
std::optional<FileLock> announce_participant();

// Heavy work calls this between its jobs, so that it never competes with a session for the processor.
void wait_while_participant_plays(const Work& work);

}  // namespace stakes

#pragma once

#include "engine/store/store.hpp"

namespace stakes {

// How the session's frames and triggers were timed, in a sentence or two.
std::string timing_summary(Store& store, std::int64_t session);
// Trials that were repeated count too.
std::string lost_frames(Store& store, std::int64_t session);

}  // namespace stakes

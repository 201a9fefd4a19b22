#pragma once

#include "app/lab/lab.hpp"
#include "engine/display/pictures.hpp"
#include "engine/session/replay.hpp"

namespace stakes {

using SessionObserver =
    std::function<bool(const Apparatus& apparatus, const Attempt& step, int frame, const Scene& scene)>;

// Those of the design that a session ran with.
Pictures stored_pictures(const Lab& lab, Store& store, std::int64_t id);

// Replays every sitting of a stored session, and compares it with what was stored.
Replayed replay_session(const Lab& lab, Store& store, std::int64_t id, const SessionObserver& observer = nullptr);

}  // namespace stakes

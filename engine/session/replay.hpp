#pragma once

#include <functional>

#include "engine/session/recorder.hpp"
#include "engine/session/setup.hpp"

namespace stakes {

// Hears of each recomputed frame, counted from 1 within its step. Returning false ends the replay.
using FrameObserver = std::function<bool(const Attempt& step, int frame, const Scene& scene)>;

struct Replayed {
    std::size_t frames = 0;
    std::size_t unchecked_frames = 0;  // of those, from journals whose digests hash the paint
    std::size_t records = 0;
    Names mismatches;
    Progress progress;  // as of the last step that was reached
};

// Plays the stored steps of one sitting again from their journals, and compares every scene, record, flip and press.
Replayed replay(const SessionSetup& setup, std::span<const Attempt> stored, const FrameObserver& observer = nullptr);

}  // namespace stakes

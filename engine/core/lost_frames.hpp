#pragma once

#include <algorithm>
#include <optional>

#include "engine/core/step.hpp"
#include "engine/core/task.hpp"

namespace stakes {

// Counts the frames that were never shown, and the refreshes lost between those that were.
class LostFrames {
public:
    explicit LostFrames(const Apparatus& apparatus)
        : hold_(apparatus.refreshes_per_frame), refresh_ns_(period_of(apparatus.frame_hz) / hold_) {}

    // In order. What is lost up to a flip that is not `timed` does no harm.
    void add(const Flip& flip, bool timed = true) {
        if (timed && !flip.shown()) ++count_;
        if (!flip.shown()) return;
        if (timed && last_) {
            const Nanoseconds refreshes = (flip.time_ns - last_->time_ns + refresh_ns_ / 2) / refresh_ns_;
            count_ += std::max<Nanoseconds>(0, refreshes - Nanoseconds{flip.frame - last_->frame} * hold_);
        }
        last_ = flip;
    }

    int count() const { return static_cast<int>(std::min<std::int64_t>(count_, never)); }

private:
    int hold_;
    Nanoseconds refresh_ns_;
    std::optional<Flip> last_;
    std::int64_t count_ = 0;
};

}  // namespace stakes

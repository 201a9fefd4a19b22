#pragma once

#include "experiments/sell_wait/design.hpp"

namespace stakes::sell_wait {

// One presentation of the dots: still at first, then moving from `onset`, with a log of when each frame was really
// seen. Frames of the step count from 0, and frames of motion from 1.
class DotPresentation {
public:
    DotPresentation(const Design& design, const Apparatus& apparatus, double coherence, int still_from, int onset,
                    int frames, const Random& random);

    // `direction` is that of the frame now due. Flips go into the attempt.
    void step(const Tick& tick, int direction, Attempt& attempt);
    // Takes the dots off the screen from the frame of `tick` on.
    void stop(const Tick& tick) { end_ = std::min(end_, tick.frame); }
    void draw(Scene& scene) const;
    void draw_fixation(Scene& scene) const;

    int onset() const { return onset_; }
    int end() const { return end_; }
    int due() const { return frame_ - onset_ + 1; }
    bool moving() const { return frame_ >= onset_ && frame_ < end_; }
    // When the first frame after the dots appeared. Once it has, every frame's fate is known.
    std::optional<Nanoseconds> gone_ns() const { return gone_ns_; }

    // The frame of motion on the screen at that time: 0 if none was yet.
    int on_screen(Nanoseconds time_ns, const Attempt& attempt) const;
    int dropped_frames(const Attempt& attempt) const;
    static std::optional<Nanoseconds> onset_ns(const Attempt& attempt);

private:
    const Apparatus* apparatus_;
    std::optional<DotField> field_;  // none in simulation
    std::vector<int> signal_dots_;
    int still_from_;
    int onset_;
    int end_;
    int frame_ = 0;
    std::optional<Nanoseconds> gone_ns_;
    int gone_frame_ = 0;  // counted on from the frames of motion
};

}  // namespace stakes::sell_wait

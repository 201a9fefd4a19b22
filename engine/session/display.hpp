#pragma once

#include "engine/core/step.hpp"

namespace stakes {

// Where ticks come from and scenes go: a window, a simulated participant, or a stored journal.
class Display {
public:
    virtual ~Display() = default;
    // `step` lives until the next call. Frames here count from the start of the sitting.
    virtual void begin(const Step& /*step*/, const Attempt& /*attempt*/, int /*first_frame*/) {}
    virtual void show(const Scene& scene) = 0;
    // Appends what happened since the last tick, and sets the frame and the situation.
    virtual void read(Tick& tick) = 0;
    virtual void collect(std::vector<SentTrigger>& /*triggers*/) {}
};

}  // namespace stakes

#pragma once

#include <memory>
#include <vector>

#include "engine/core/tick.hpp"

struct SDL_Window;

namespace stakes {

// Swaps buffers, and finds out when each frame reached the screen.
class Swapper {
public:
    static constexpr int repeat = -1;  // in place of a frame's number, for a further refresh of it

    virtual ~Swapper() = default;
    virtual void swap(int frame) = 0;
    // Appends the reports that have come in since the last call, in the order of their frames.
    virtual void collect(std::vector<Flip>& flips) = 0;
};

// For the ways of swapping that know the time as soon as the swap returns.
class PromptSwapper : public Swapper {
public:
    void swap(int frame) override;
    void collect(std::vector<Flip>& flips) override;

protected:
    // Returns a report without its frame.
    virtual Flip swap_and_time() = 0;

private:
    Flip last_{.frame = repeat};
};

// The system's presentation times where it gives them, or else the times at which swaps complete.
std::unique_ptr<Swapper> locked_swapper(SDL_Window* window);
// 60 frames a second by the clock, for pilots on a display that cannot be locked to.
std::unique_ptr<Swapper> timer_swapper(SDL_Window* window, double frame_hz = frames_per_second);

}  // namespace stakes

#include "engine/display/swapper.hpp"

#include <glad/gl.h>

#include <SDL.h>

#include <thread>

#include "engine/display/platform.hpp"

namespace stakes {
namespace {

class CompletionSwapper : public PromptSwapper {
public:
    explicit CompletionSwapper(SDL_Window* window) : window_(window) {}

private:
    Flip swap_and_time() override {
        SDL_GL_SwapWindow(window_);
        // Drivers may only queue the swap. Reading the new back buffer cannot finish until it has happened.
        std::uint32_t pixel = 0;
        glReadPixels(0, 0, 1, 1, GL_BGRA, GL_UNSIGNED_BYTE, &pixel);
        return {.time_ns = now_ns(), .source = TimeSource::swap};
    }

    SDL_Window* window_;
};

class TimerSwapper : public PromptSwapper {
public:
    TimerSwapper(SDL_Window* window, Nanoseconds period_ns) : window_(window), period_ns_(period_ns) {}

private:
    Flip swap_and_time() override {
        glFlush();
        // After a stall, keep the beat and do not hurry to catch up.
        due_ns_ += period_ns_ * std::max<Nanoseconds>(1, (now_ns() - due_ns_ + period_ns_ / 2) / period_ns_);
        std::this_thread::sleep_for(std::chrono::nanoseconds(due_ns_ - now_ns()));
        SDL_GL_SwapWindow(window_);
        return {.time_ns = now_ns(), .source = TimeSource::timer};
    }

    SDL_Window* window_;
    Nanoseconds period_ns_;
    Nanoseconds due_ns_ = now_ns() - period_ns_;
};

}  // namespace

void PromptSwapper::swap(int frame) {
    const Flip flip = swap_and_time();
    if (frame != repeat) last_ = {frame, flip.time_ns, flip.source};
}

void PromptSwapper::collect(std::vector<Flip>& flips) {
    if (last_.frame != repeat) flips.push_back(last_);
    last_.frame = repeat;
}

std::unique_ptr<Swapper> locked_swapper(SDL_Window* window) {
    SDL_GL_SetSwapInterval(1);
    if (auto swapper = wayland_swapper(window)) return swapper;
    if (auto swapper = glx_swapper(window)) return swapper;
    return std::make_unique<CompletionSwapper>(window);
}

std::unique_ptr<Swapper> timer_swapper(SDL_Window* window, double frame_hz) {
    SDL_GL_SetSwapInterval(0);
    return std::make_unique<TimerSwapper>(window, period_of(frame_hz));
}

}  // namespace stakes

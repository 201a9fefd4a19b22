#include "engine/display/viewer.hpp"

#include <SDL.h>

namespace stakes {

Viewer::Viewer(const Pictures& pictures)
    : window_("Stakes (replay)", Window::Mode::stimulus_window), swapper_(timer_swapper(window_.handle())) {
    SDL_ShowCursor(SDL_ENABLE);
    renderer_.load(pictures);
}

bool Viewer::show(const Scene& scene, const Apparatus& apparatus, const std::string& caption, bool opens_step) {
    constexpr std::size_t most_kept = 1200;
    if (std::exchange(frame_hz_, apparatus.frame_hz) != apparatus.frame_hz)
        swapper_ = timer_swapper(window_.handle(), frame_hz_);
    if (recent_.size() == most_kept) recent_.pop_front();
    recent_.push_back({scene, apparatus.points(1), caption});
    skipping_ = skipping_ && !opens_step;
    for (behind_ = 0; behind_ >= 0 && !skipping_ && !closed_;) {
        draw();
        read_keys();
        if (!paused_) --behind_;
    }
    return !closed_;
}

void Viewer::linger() {
    if (recent_.empty()) return;
    recent_.back().caption += " (the end)";
    for (paused_ = true; !closed_; read_keys()) {
        behind_ = std::max<std::ptrdiff_t>(0, behind_ - (paused_ ? 0 : 1));
        draw();
    }
}

void Viewer::draw() {
    const Frame& frame = recent_[recent_.size() - 1 - behind_];
    const Size size = window_.pixels();
    renderer_.draw(
        frame.scene, size,
        frame.points_per_degree * Apparatus{.width_px = size.width, .height_px = size.height}.pixels_per_point());
    renderer_.annotate(frame.caption + "  ·  Space pauses, ← → step, ↓ skips, Esc closes", size);
    swapper_->swap(Swapper::repeat);
}

void Viewer::read_keys() {
    // Keys beyond the newest frame stay in the queue until that frame has come.
    for (SDL_Event event; behind_ >= 0 && SDL_PollEvent(&event) != 0;) {
        const SDL_Scancode key = event.type == SDL_KEYDOWN ? event.key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
        closed_ = closed_ || event.type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE;
        skipping_ = skipping_ || key == SDL_SCANCODE_DOWN;
        if (key == SDL_SCANCODE_SPACE) paused_ = !paused_;
        if (key != SDL_SCANCODE_LEFT && key != SDL_SCANCODE_RIGHT) continue;
        paused_ = true;
        behind_ = std::min(behind_ + (key == SDL_SCANCODE_LEFT ? 1 : -1), std::ssize(recent_) - 1);
    }
}

}  // namespace stakes

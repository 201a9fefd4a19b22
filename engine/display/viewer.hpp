#pragma once

#include <deque>

#include "engine/core/task.hpp"
#include "engine/display/renderer.hpp"
#include "engine/display/swapper.hpp"

namespace stakes {

// A window for replays: Space pauses, the arrows step a frame or skip to the next trial, and Escape closes it.
class Viewer {
public:
    explicit Viewer(const Pictures& pictures);

    // Returns when the next frame is wanted, or false once the window is closed.
    bool show(const Scene& scene, const Apparatus& apparatus, const std::string& caption, bool opens_step);
    // Stays on the last frame until the window is closed.
    void linger();

private:
    struct Frame {
        Scene scene;
        double points_per_degree;
        std::string caption;
    };

    void read_keys();
    void draw();

    Window window_;
    Renderer renderer_;
    std::unique_ptr<Swapper> swapper_;
    std::deque<Frame> recent_;
    std::ptrdiff_t behind_ = 0;  // the newest frame, by this many; -1 asks for another
    double frame_hz_ = frames_per_second;
    bool paused_ = false;
    bool skipping_ = false;
    bool closed_ = false;
};

}  // namespace stakes

#pragma once

#include "engine/display/window.hpp"
#include "tests/support/process.hpp"

struct _XDisplay;  // NOLINT(bugprone-reserved-identifier): Xlib's own name

namespace stakes {

// A private X server, with real key and mouse events through XTEST. With a rate, a Wayland compositor runs on it, whose
// swaps really block at that rate; without one, swaps never block.
class VirtualScreen {
public:
    explicit VirtualScreen(int hertz = 0, Size size = {1024, 768});
    VirtualScreen(const VirtualScreen&) = delete;
    VirtualScreen& operator=(const VirtualScreen&) = delete;
    ~VirtualScreen();

    const Names& environment() const { return environment_; }
    // Points this process's own windows at it.
    void adopt() const;

    // Keys are X keysyms, such as "f", "space" and "Escape". Returns when the event was sent.
    Nanoseconds key(const std::string& name, bool down);
    Nanoseconds press(const std::string& name, double hold_ms = 25);

    void click(int x, int y);
    // There is no window manager, so these stand in for one. They find a window by its width.
    void bring_forward(int width);
    void close_window(int width);
    void set_focus(bool on_the_program);
    std::uint32_t pixel(int x, int y);

private:
    Scratch runtime_;
    std::optional<Process> server_;
    std::optional<Process> compositor_;
    _XDisplay* connection_ = nullptr;
    Names environment_;
    unsigned long focused_ = 0;
};

// The step that a study's latest session is on, as its database tells it.
struct Where {
    int step = 0;
    std::string task;
    std::string phase;
    int trial = 0;
    bool complete = false;
};
Where where(const Path& study);

// Waits for a step after `after`. Throws if none comes.
Where await_step(const Path& study, int after);

// Plays a running session with the default keys, for two minutes at most.
void play_until(const std::function<bool()>& over, VirtualScreen& screen, const Path& study);

}  // namespace stakes

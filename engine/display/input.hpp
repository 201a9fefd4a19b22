#pragma once

#include <atomic>
#include <functional>
#include <map>

#include "engine/core/tick.hpp"
#include "engine/display/platform.hpp"
#include "engine/display/window.hpp"

namespace stakes {

// Reads keys, clicks and buttons on the main thread the moment they arrive, and hands them to the frame thread
// without a lock.
class Input {
public:
    // `on_press` runs on the main thread, before the frame thread hears of the press.
    Input(const Window& window, std::function<void(const Press&)> on_press);
    ~Input();

    // For the main thread.
    void pump_until(const std::atomic<bool>& done);
    std::map<Key, std::string> local_labels() const;

    // For the frame thread.
    void read(Tick& tick);
    Size window_pixels() const { return size_; }
    void allow_cursor(bool allowed) { cursor_allowed_ = allowed; }
    // Only then are characters passed on, since an input method may swallow keys.
    void allow_text(bool allowed) { text_allowed_ = allowed; }

private:
    struct Queue;

    void pump();
    void press(Key key, Point at = {}, std::optional<Nanoseconds> heard_ns = {});

    const Window* window_;
    std::function<void(const Press&)> on_press_;
    std::unique_ptr<Queue> queue_;
    std::unique_ptr<KeyClock> key_clock_;
    std::atomic<Size> size_;
    std::atomic<bool> focused_ = true;
    std::atomic<bool> focus_was_lost_ = false;
    std::atomic<bool> closed_ = false;
    std::atomic<bool> cursor_allowed_ = false;
    std::atomic<bool> text_allowed_ = false;
    bool taking_text_ = false;
    bool cursor_shown_ = false;
    Nanoseconds woken_ns_ = 0;  // when the connection last had something to read
};

}  // namespace stakes

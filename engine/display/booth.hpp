#pragma once

#include <array>
#include <atomic>
#include <functional>

#include "engine/display/input.hpp"
#include "engine/display/renderer.hpp"
#include "engine/display/swapper.hpp"
#include "engine/equipment/trigger_port.hpp"
#include "engine/session/display.hpp"
#include "engine/session/frame_lock.hpp"
#include "engine/study/machine.hpp"
#include "engine/study/study.hpp"

namespace stakes {

// What the experimenter asks of a running session, from any thread.
struct Controls {
    std::atomic<bool> held = false;
    std::atomic<bool> stop = false;
};

// The Display that a person sits at: a window, the keys, and any equipment.
class Booth : public Display {
public:
    // Opens the trigger port, if the study needs one, and then the window.
    Booth(const Machine& machine, const Equipment& equipment, bool pilot, const Controls& controls,
          bool any_rate = false);

    // Runs `frames` on the frame thread while this one reads input. All that follows is for use inside it.
    void run(const std::function<void()>& frames);

    // Measures the refresh for under two seconds, and locks to it. If that is unfit, frames are paced by a timer.
    FrameLock lock_frames();
    // Throws InputError if a stimulus this many degrees wide does not fit.
    Apparatus set_apparatus(double degrees);
    void load(const Pictures& pictures) { renderer_->load(pictures); }
    const Window& window() const { return window_; }

    void begin(const Step& step, const Attempt& attempt, int first_frame) override;
    void show(const Scene& scene) override;
    void read(Tick& tick) override;
    void collect(std::vector<SentTrigger>& triggers) override;

private:
    void draw(const Scene& scene);
    void gather_flips();
    void on_press(const Press& press);
    void signal(Event event, Nanoseconds time_ns);

    Machine machine_;
    Equipment equipment_;
    bool pilot_;
    bool any_rate_;
    const Controls* controls_;
    std::unique_ptr<TriggerPort> port_;
    Window window_;
    Input input_;
    std::unique_ptr<Renderer> renderer_;
    std::unique_ptr<Swapper> swapper_;
    Apparatus apparatus_;
    int screen_width_px_;
    int frame_ = 0;
    std::vector<Flip> flips_;

    std::array<Event, 64> events_{};  // of frames whose flips are not yet reported
    Event overdue_ = Event::none;     // of a frame that was discarded
    std::array<std::atomic<bool>, static_cast<std::size_t>(button_key(most_buttons))> answers_{};
    std::atomic<bool> awaiting_response_ = false;
    std::atomic<Nanoseconds> click_ns_ = 0;
};

}  // namespace stakes

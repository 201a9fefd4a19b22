#pragma once

#include <limits>
#include <optional>

#include "engine/core/attempt.hpp"

namespace stakes {

constexpr int never = std::numeric_limits<int>::max();

// A page, a question or a trial: a state machine with no clock and no I/O.
class Step {
public:
    virtual ~Step() = default;

    // Returns false when the step is over; the frame of that tick then belongs to the next step.
    virtual bool step(const Tick& tick, Attempt& attempt) = 0;
    virtual void draw(Scene& scene) const = 0;

    // Escape has cut it short, before it had a record. It may conclude with one.
    virtual void abandon(Attempt& /*attempt*/) const {}
    // Whether it must hear a key that is no task key. Such keys are journalled, but not logged.
    virtual bool wants(Key /*key*/) const { return false; }
    // Whether a pause must wait, because the participant is in the middle of something.
    virtual bool busy() const { return false; }
    // The next frame on which it needs a tick if nothing is pressed. Simulation skips to it.
    virtual int wake() const { return never; }
    // The first frame on which a press counts, for a simulated participant who knows nothing of the task.
    virtual int onset_frame() const { return 0; }
    // The keys that answer it, for the response trigger.
    virtual bool answered_by(Key /*key*/) const { return false; }

    std::string_view phase = phase::page;
    int trial = 0;             // 0 for a page, which keeps no record
    bool opens_block = false;  // as its first trial, or as the page that announces it
};

// Finds the first press made while something was on the screen, although the report of its onset may come later.
class ResponseWindow {
public:
    ResponseWindow() = default;
    // From a later frame than the first, with room kept so that a press during dots allocates nothing.
    explicit ResponseWindow(int first_frame) : first_frame_(first_frame) { waiting_.reserve(64); }

    // Feed it every tick. `answers` says which presses count.
    template <class Predicate>
    std::optional<Press> response(const Tick& tick, Predicate answers) {
        for (const Flip& flip : tick.flips) {
            if (!onset_ns_ && flip.shown() && flip.frame >= first_frame_) onset_ns_ = flip.time_ns;
        }
        for (const Press& press : tick.presses) {
            if (first_frame_ < tick.frame && answers(press)) waiting_.push_back(press);
        }
        if (!onset_ns_) return {};
        std::erase_if(waiting_, [&](const Press& press) { return press.time_ns < *onset_ns_; });
        return waiting_.empty() ? std::nullopt : std::optional(waiting_.front());
    }

    bool has_opened() const { return onset_ns_.has_value(); }
    Nanoseconds onset_ns() const { return onset_ns_.value_or(0); }

private:
    int first_frame_ = 0;
    std::optional<Nanoseconds> onset_ns_;
    std::vector<Press> waiting_;
};

}  // namespace stakes

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/core/clock.hpp"
#include "engine/core/keys.hpp"
#include "engine/core/scene.hpp"
#include "engine/core/strings.hpp"

namespace stakes {

struct Press {
    Key key = Key::none;
    Nanoseconds time_ns = 0;  // when it arrived, not when its tick ran
    Point at;                 // of a click
    // Which of the scene's targets a click hit, from 1; 0 for none. It is journalled, so targets may move later.
    std::optional<int> target;
    char32_t letter = 0;  // of Key::typed
};

// Where a flip's time came from. The numbers are stored in journals.
enum class TimeSource : std::uint8_t { discarded, presentation, swap, timer, simulated };

constexpr auto spellings(TimeSource /*source*/) {
    return std::array{"discarded", "presentation", "swap", "timer", "simulated"};
}

// The report that a frame reached the screen, or never will. Reports come in order, some frames after the frame.
struct Flip {
    int frame = 0;
    Nanoseconds time_ns = 0;
    TimeSource source = TimeSource::discarded;

    bool shown() const { return source != TimeSource::discarded; }
};

// What the world outside the task is doing.
struct Situation {
    bool unfocused = false;
    bool unsaved = false;       // a record is on its way to the disk
    bool disk_trouble = false;  // and is not getting there
    bool held = false;          // by the experimenter
    bool closed = false;
};

// All that a step may know. A session is a function of its ticks, which is what makes replay exact.
struct Tick {
    int frame = 0;  // the one about to be drawn; a step sees frames counted from its own first
    std::vector<Press> presses;
    std::vector<Flip> flips;
    Situation situation;
    double frame_hz = frames_per_second;
};

}  // namespace stakes

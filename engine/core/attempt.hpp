#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/core/tick.hpp"
#include "engine/core/value.hpp"

namespace stakes {

namespace phase {
constexpr std::string_view page = "page";
constexpr std::string_view pause = "pause";
constexpr std::string_view practice = "practice";
constexpr std::string_view main = "main";
}  // namespace phase

namespace outcome {
constexpr std::string_view interrupted = "interrupted";
constexpr std::string_view finished = "finished";
}  // namespace outcome

struct KeyPress {
    Key key;
    Nanoseconds time_ns;
    bool accepted;
};

struct ShownFrame {
    int frame;
    Flip flip;
    int signal_dots;
};

struct SentTrigger {
    Event event;
    int code;
    Nanoseconds event_ns;
    Nanoseconds sent_ns;
};

// What is kept of one step: a page, a question, or one try at a trial.
struct Attempt {
    int step = 0;      // counts a session's steps from 1
    std::string task;  // the study's name for it; empty between tasks
    std::string type;  // whose columns `record` has; empty for a page
    std::string phase;
    int trial = 0;
    std::string outcome{outcome::interrupted};
    Row record;

    std::vector<KeyPress> presses;
    std::vector<ShownFrame> frames;
    std::vector<SentTrigger> triggers;
    std::string journal;

    void accept(const Press& press);
    void conclude(Row values, std::string_view how = outcome::finished);
};

}  // namespace stakes

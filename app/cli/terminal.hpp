#pragma once

#include <mutex>
#include <string>

#include "engine/core/clock.hpp"

namespace stakes {

// Shows on standard error how long work is going, once it has taken long enough to wonder about.
class ProgressLine {
public:
    void report(std::string_view what, std::size_t done, std::size_t total);

private:
    std::mutex guard_;
    Nanoseconds next_ns_ = now_ns() + second_ns / 2;
    bool shown_ = false;
};

// terminal_linux.cpp
bool is_terminal(int descriptor);

}  // namespace stakes

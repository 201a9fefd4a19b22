#pragma once

#include <mutex>
#include <thread>

#include "engine/core/parallel.hpp"

namespace stakes {

// Work on another thread, so that the window never waits.
class Job {
public:
    using Finish = std::function<void()>;  // runs on the window's thread
    using Body = std::function<Finish(const Work&)>;

    Job() = default;
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() { cancel_ = true; }

    // Work under way is cancelled, and this follows it.
    void start(std::string title, Body body);
    void cancel();
    // Call it every frame. It throws what the work threw.
    void poll();

    bool busy() const { return worker_.joinable() || next_; }
    std::pair<std::string, float> progress() const;

private:
    mutable std::mutex guard_;
    std::string what_;
    float share_ = 0;
    Body next_;
    std::string next_title_;
    Finish finish_;
    std::atomic<bool> done_ = false;
    std::atomic<bool> cancel_ = false;
    std::jthread worker_;
};

// Makes the window draw again, from any thread.
void wake_window();

}  // namespace stakes

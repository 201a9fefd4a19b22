#include "app/console/job.hpp"

#include <SDL.h>

#include <utility>

namespace stakes {

void wake_window() {
    SDL_Event event{.type = SDL_USEREVENT};
    SDL_PushEvent(&event);
}

void Job::start(std::string title, Body body) {
    cancel_ = true;
    next_title_ = std::move(title);
    next_ = std::move(body);
    wake_window();
}

void Job::cancel() {
    cancel_ = true;
    next_ = nullptr;
}

void Job::poll() {
    if (worker_.joinable() && !done_) return;
    if (worker_.joinable()) worker_.join();
    const Finish finish = std::exchange(finish_, nullptr);
    if (finish && !next_) finish();
    if (!next_) return;
    what_ = next_title_;
    share_ = 0;
    done_ = cancel_ = false;
    worker_ = std::jthread([this, body = std::exchange(next_, nullptr)] {
        const auto report = [this](std::string_view what, std::size_t done, std::size_t total) {
            const std::scoped_lock lock(guard_);
            what_ = what;
            share_ = static_cast<float>(done) / static_cast<float>(total);
        };
        try {
            finish_ = body({0, report, &cancel_});
        } catch (const Cancelled&) {
            finish_ = nullptr;
        } catch (...) {
            finish_ = [failure = std::current_exception()] { std::rethrow_exception(failure); };
        }
        done_ = true;
        wake_window();
    });
}

std::pair<std::string, float> Job::progress() const {
    const std::scoped_lock lock(guard_);
    return {what_, share_};
}

}  // namespace stakes

#include <SDL.h>
#include <SDL_syswm.h>
#include <poll.h>

#include <array>
#include <mutex>
#include <thread>

#include "engine/display/platform.hpp"

namespace stakes {
namespace {

// X sends each key to every client that asks for it, so a second connection hears what SDL's does.
class X11KeyClock : public KeyClock {
public:
    X11KeyClock(::Display* connection, XID window) : connection_(connection, XCloseDisplay) {
        XSelectInput(connection, window, KeyPressMask);
        XFlush(connection);
        SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
        listener_ = std::jthread([this](const std::stop_token& stop) { listen(stop); });
    }

    std::optional<Nanoseconds> arrival(const SDL_SysWMmsg& message) override {
        const XEvent& event = message.msg.x11.event;
        if (event.type != KeyPress) return {};
        const std::scoped_lock lock(guard_);
        const Heard& heard = latest_.at(event.xkey.keycode);
        return heard.server_ms == event.xkey.time ? std::optional(heard.time_ns) : std::nullopt;
    }

private:
    struct Heard {
        Time server_ms = CurrentTime;
        Nanoseconds time_ns = 0;
    };

    void listen(const std::stop_token& stop) {
        SDL_SetThreadPriority(SDL_THREAD_PRIORITY_TIME_CRITICAL);  // where the system allows it
        pollfd incoming{.fd = ConnectionNumber(connection_.get()), .events = POLLIN};
        while (!stop.stop_requested()) {
            poll(&incoming, 1, 50);
            for (Nanoseconds now = now_ns(); XPending(connection_.get()) > 0; now = now_ns()) {
                XEvent event;
                XNextEvent(connection_.get(), &event);
                const std::scoped_lock lock(guard_);
                if (event.type == KeyPress) latest_.at(event.xkey.keycode) = {event.xkey.time, now};
            }
        }
    }

    std::unique_ptr<::Display, int (*)(::Display*)> connection_;
    std::mutex guard_;
    std::array<Heard, 256> latest_;  // by key code
    std::jthread listener_;
};

}  // namespace

std::unique_ptr<KeyClock> key_clock(SDL_Window* window) {
    SDL_SysWMinfo system{};
    SDL_VERSION(&system.version);
    if (SDL_GetWindowWMInfo(window, &system) == SDL_FALSE || system.subsystem != SDL_SYSWM_X11) return nullptr;
    ::Display* connection = XOpenDisplay(DisplayString(system.info.x11.display));
    return connection == nullptr ? nullptr : std::make_unique<X11KeyClock>(connection, system.info.x11.window);
}

}  // namespace stakes

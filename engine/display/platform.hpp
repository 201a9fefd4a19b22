#pragma once

// What each operating system must supply, in files of its own.

#include <optional>

#include "engine/display/swapper.hpp"

struct SDL_SysWMmsg;

namespace stakes {

// Each is null where the system does not offer its presentation times.
std::unique_ptr<Swapper> wayland_swapper(SDL_Window* window);
std::unique_ptr<Swapper> glx_swapper(SDL_Window* window);

// Times keys on a thread and a connection of its own, which no swap can hold up.
class KeyClock {
public:
    virtual ~KeyClock() = default;
    // When the key press in `message` arrived, if it is one and has been heard by now.
    virtual std::optional<Nanoseconds> arrival(const SDL_SysWMmsg& message) = 0;
};

// Null where the system has no second way to hear keys.
std::unique_ptr<KeyClock> key_clock(SDL_Window* window);

// Returns true as soon as the window's connection has something to read, or false after `most_ns`.
bool await_input(SDL_Window* window, Nanoseconds most_ns);

// Drivers free their working memory after every frame. Kept, it need not be faulted in again for the next.
void keep_freed_memory();

}  // namespace stakes

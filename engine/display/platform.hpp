#pragma once

// What each operating system must supply, in files of its own.

#include "engine/display/swapper.hpp"

namespace stakes {

// Each is null where the system does not offer its presentation times.
std::unique_ptr<Swapper> wayland_swapper(SDL_Window* window);
std::unique_ptr<Swapper> glx_swapper(SDL_Window* window);

// Returns true as soon as the window's connection has something to read, or false after `most_ns`.
bool await_input(SDL_Window* window, Nanoseconds most_ns);

// Drivers free their working memory after every frame. Kept, it need not be faulted in again for the next.
void keep_freed_memory();

}  // namespace stakes

#pragma once

// What each operating system must supply, in files of its own.

#include "engine/display/swapper.hpp"

namespace stakes {

// Each is null where the system does not offer its presentation times.
std::unique_ptr<Swapper> wayland_swapper(SDL_Window* window);
std::unique_ptr<Swapper> glx_swapper(SDL_Window* window);

// Returns as soon as the window's connection has something to read, or after `most_ns`.
void await_input(SDL_Window* window, Nanoseconds most_ns);

}  // namespace stakes

#include <SDL.h>
#include <SDL_syswm.h>
#include <malloc.h>
#include <poll.h>
#include <wayland-client.h>

#include "engine/display/platform.hpp"

namespace stakes {

bool await_input(SDL_Window* window, Nanoseconds most_ns) {
    SDL_SysWMinfo system{};
    SDL_VERSION(&system.version);
    SDL_GetWindowWMInfo(window, &system);
    pollfd connection{.fd = -1, .events = POLLIN};
    if (system.subsystem == SDL_SYSWM_X11) connection.fd = ConnectionNumber(system.info.x11.display);
    if (system.subsystem == SDL_SYSWM_WAYLAND) connection.fd = wl_display_get_fd(system.info.wl.display);
    const timespec patience{0, most_ns};
    return ppoll(&connection, 1, &patience, nullptr) > 0;
}

void keep_freed_memory() { mallopt(M_TRIM_THRESHOLD, 32 << 20); }

}  // namespace stakes

#include "engine/display/window.hpp"

#include <glad/gl.h>

#include <SDL.h>

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/display/platform.hpp"
#include "engine/session/frame_lock.hpp"

namespace stakes {
namespace {

bool start_video() {
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
    SDL_SetHint(SDL_HINT_APP_NAME, "Stakes");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return false;
    // With no screen, SDL settles for a driver that shows nothing.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    return driver != "offscreen" && driver != "dummy" && driver != "evdev";
}

// If the desktop's rate is no multiple of 60, takes the fastest mode of the same size that is.
void choose_mode(SDL_Window* window, int display) {
    SDL_DisplayMode desktop{};
    SDL_GetDesktopDisplayMode(display, &desktop);
    for (int index = 0;
         desktop.refresh_rate != 0 && !divides_by_60(desktop.refresh_rate) && index < SDL_GetNumDisplayModes(display);
         ++index) {
        SDL_DisplayMode mode{};
        SDL_GetDisplayMode(display, index, &mode);
        if (mode.w != desktop.w || mode.h != desktop.h || !divides_by_60(mode.refresh_rate)) continue;
        if (SDL_SetWindowDisplayMode(window, &mode) == 0 && SDL_SetWindowFullscreen(window, SDL_WINDOW_FULLSCREEN) == 0)
            return;
    }
    SDL_SetWindowFullscreen(window, SDL_WINDOW_FULLSCREEN_DESKTOP);
}

Size size_for(Window::Mode mode, const SDL_Rect& screen) {
    if (mode == Window::Mode::full_screen || mode == Window::Mode::full_screen_at_60) return {screen.w, screen.h};
    const int height = std::min(screen.h, std::max(768, screen.h * 4 / 5));
    return {std::min(screen.w, mode == Window::Mode::tool_window ? (height * 16 + 8) / 9 : height * 4 / 3), height};
}

}  // namespace

bool has_display() {
    const bool found = start_video();
    SDL_Quit();
    return found;
}

Window::Window(const std::string& title, Mode mode, int screen) {
    try {
        open(title, mode, screen);
    } catch (...) {
        close();
        throw;
    }
}

Window::~Window() { close(); }

void Window::open(const std::string& title, Mode mode, int screen) {
    if (!start_video() && (mode != Mode::hidden || SDL_WasInit(SDL_INIT_VIDEO) == 0))
        fail("there is no display to open a window on. Run this on a desktop, or use `stakes simulate`.");
    if (screen > SDL_GetNumVideoDisplays())
        refuse("there is no screen {}. Choose with --screen. This machine has: {}", screen, join(screens(), "; "));
    const int display = screen - 1;
    SDL_Rect bounds{};
    SDL_GetDisplayBounds(display, &bounds);
    const Size size = size_for(mode, bounds);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    for (const auto channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) SDL_GL_SetAttribute(channel, 8);
    const auto centred = static_cast<int>(SDL_WINDOWPOS_CENTERED_DISPLAY(display));
    window_ = SDL_CreateWindow(title.c_str(), centred, centred, size.width, size.height,
                               SDL_WINDOW_OPENGL | SDL_WINDOW_ALLOW_HIGHDPI |
                                   (mode == Mode::tool_window ? SDL_WINDOW_RESIZABLE : 0) |
                                   (mode == Mode::hidden ? SDL_WINDOW_HIDDEN : 0));
    if (window_ == nullptr) fail("cannot open a window: {}", SDL_GetError());
    if (mode == Mode::full_screen_at_60) choose_mode(window_, display);
    if (mode == Mode::full_screen) SDL_SetWindowFullscreen(window_, SDL_WINDOW_FULLSCREEN_DESKTOP);
    context_ = SDL_GL_CreateContext(window_);
    if (context_ == nullptr || gladLoadGL(reinterpret_cast<GLADloadfunc>(SDL_GL_GetProcAddress)) == 0) {
        fail("this display has no OpenGL 3.3: {}. Install the graphics driver.", SDL_GetError());
    }
    renderer_name_ =
        fmt::format("{}, {}", SDL_GetCurrentVideoDriver(), reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    if (mode == Mode::tool_window) return SDL_EnableScreenSaver();
    keep_freed_memory();
    SDL_DisableScreenSaver();
    SDL_StopTextInput();  // or an input method may swallow keys
    SDL_ShowCursor(SDL_DISABLE);
}

void Window::close() {
    if (context_ != nullptr) SDL_GL_DeleteContext(context_);
    if (window_ != nullptr) SDL_DestroyWindow(window_);
    SDL_Quit();
}

Size Window::pixels() const {
    Size size;
    SDL_GL_GetDrawableSize(window_, &size.width, &size.height);
    return size;
}

double Window::pixels_per_unit() const {
    int width = 1;
    SDL_GetWindowSize(window_, &width, nullptr);
    return static_cast<double>(pixels().width) / width;
}

int Window::screen_width_px() const {
    if ((SDL_GetWindowFlags(window_) & SDL_WINDOW_FULLSCREEN) != 0) return pixels().width;
    SDL_Rect bounds{};
    SDL_GetDisplayBounds(SDL_GetWindowDisplayIndex(window_), &bounds);
    return static_cast<int>(std::lround(bounds.w * pixels_per_unit()));
}

Names Window::screens() const {  // NOLINT(readability-convert-member-functions-to-static): SDL must be running
    Names names;
    for (int display = 0; display < SDL_GetNumVideoDisplays(); ++display) {
        SDL_Rect bounds{};
        SDL_GetDisplayBounds(display, &bounds);
        const char* name = SDL_GetDisplayName(display);
        names.push_back(fmt::format("{}: {} ({} × {})", display + 1, name == nullptr ? "" : name, bounds.w, bounds.h));
    }
    return names;
}

}  // namespace stakes

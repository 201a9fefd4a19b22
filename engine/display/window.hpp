#pragma once

#include <memory>
#include <string>

#include "engine/core/task.hpp"

struct SDL_Window;

namespace stakes {

struct Size {
    int width = 0;
    int height = 0;

    float pixels_per_point() const {
        return static_cast<float>(Apparatus{.width_px = width, .height_px = height}.pixels_per_point());
    }
};

// Whether there is a screen to open a window on.
bool has_display();

// An SDL window with a current OpenGL 3.3 context. Make it on the main thread.
class Window {
public:
    // Only `full_screen_at_60` changes the rate of a screen.
    enum class Mode { full_screen_at_60, full_screen, stimulus_window, tool_window, hidden };

    // `screen` counts from 1. Throws if there is no such screen, or no OpenGL.
    Window(const std::string& title, Mode mode, int screen = 1);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    SDL_Window* handle() const { return window_; }
    void* context() const { return context_; }
    Size pixels() const;
    double pixels_per_unit() const;  // of window coordinates; above 1 on high-density screens
    int screen_width_px() const;
    Names screens() const;
    std::string renderer_name() const { return renderer_name_; }

private:
    void open(const std::string& title, Mode mode, int screen);
    void close();

    SDL_Window* window_ = nullptr;
    void* context_ = nullptr;
    std::string renderer_name_;
};

}  // namespace stakes

#include "engine/display/input.hpp"

#include <SDL.h>
#include <glib.h>

#include <boost/lockfree/spsc_queue.hpp>

namespace stakes {

struct Input::Queue : boost::lockfree::spsc_queue<Press, boost::lockfree::capacity<256>> {};

Input::Input(const Window& window, std::function<void(const Press&)> on_press)
    : window_(&window),
      on_press_(std::move(on_press)),
      queue_(std::make_unique<Queue>()),
      key_clock_(key_clock(window.handle())),
      size_(window.pixels()) {
    SDL_InitSubSystem(SDL_INIT_JOYSTICK);
}

Input::~Input() = default;

void Input::pump_until(const std::atomic<bool>& done) {
    // The wait is short because a swap on the other thread can take a key off the connection without waking this one.
    constexpr Nanoseconds patience_ns = 100'000;
    // Polling at a high priority would hold up the X server itself, and is needless where another thread times the
    // keys.
    if (!key_clock_) SDL_SetThreadPriority(SDL_THREAD_PRIORITY_HIGH);
    while (!done) {
        pump();
        woken_ns_ = await_input(window_->handle(), patience_ns) ? now_ns() : 0;
    }
    SDL_SetThreadPriority(SDL_THREAD_PRIORITY_NORMAL);
}

void Input::press(Key key, Point at, std::optional<Nanoseconds> heard_ns) {
    // SDL takes some 50 µs to translate a key, so the waking is the better stamp, if it was only just now.
    constexpr Nanoseconds just_now_ns = 200'000;
    const Nanoseconds now = now_ns();
    const Nanoseconds woken = std::exchange(woken_ns_, 0);
    const Press press{key, std::min(heard_ns.value_or(now), now - woken < just_now_ns ? woken : now), at};
    on_press_(press);
    queue_->push(press);
}

void Input::pump() {
    bool cursor = cursor_shown_;
    std::optional<Nanoseconds> heard_ns;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_SYSWMEVENT && key_clock_) {
            heard_ns = key_clock_->arrival(*event.syswm.msg);  // SDL passes the system's event on just before its own
        } else if (event.type == SDL_KEYDOWN && event.key.repeat == 0) {
            const SDL_Scancode code = event.key.keysym.scancode;
            const Key key = code == SDL_SCANCODE_KP_ENTER ? Key::enter : static_cast<Key>(code);
            const bool shifted = (event.key.keysym.mod & (KMOD_SHIFT | KMOD_RALT | KMOD_MODE)) != 0;
            if (shifted && types_character(key)) queue_->push({Key::shifted, now_ns()});
            press(key, {}, std::exchange(heard_ns, {}));
            cursor = false;
        } else if (event.type == SDL_TEXTINPUT) {
            for (const char* at = event.text.text; *at != '\0'; at = g_utf8_next_char(at))
                queue_->push({.key = Key::typed, .time_ns = now_ns(), .letter = g_utf8_get_char(at)});
        } else if (event.type == SDL_JOYBUTTONDOWN && event.jbutton.button < most_buttons) {
            press(button_key(event.jbutton.button));
        } else if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT) {
            const Size size = size_;
            const double scale = size.pixels_per_point();
            const auto to_points = [&](int at, int extent) {
                return static_cast<float>((at * window_->pixels_per_unit() - extent / 2.0) / scale);
            };
            press(Key::click, {to_points(event.button.x, size.width), to_points(event.button.y, size.height)});
        } else if (event.type == SDL_MOUSEMOTION) {
            cursor = true;
        } else if (event.type == SDL_JOYDEVICEADDED) {
            SDL_JoystickOpen(event.jdevice.which);
        } else if (event.type == SDL_QUIT) {
            closed_ = true;
        } else if (event.type == SDL_WINDOWEVENT) {
            size_ = window_->pixels();
            if (event.window.event == SDL_WINDOWEVENT_FOCUS_GAINED) focused_ = true;
            if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
                focused_ = false;
                focus_was_lost_ = true;
            }
        }
    }
    if (const bool text = text_allowed_; std::exchange(taking_text_, text) != text)
        text ? SDL_StartTextInput() : SDL_StopTextInput();
    cursor = cursor && cursor_allowed_;
    if (std::exchange(cursor_shown_, cursor) != cursor) SDL_ShowCursor(cursor ? SDL_ENABLE : SDL_DISABLE);
}

void Input::read(Tick& tick) {
    for (Press press; queue_->pop(press);) tick.presses.push_back(press);
    tick.situation.unfocused = focus_was_lost_.exchange(false) || !focused_;
    tick.situation.closed = closed_;
}

std::map<Key, std::string> Input::local_labels()
    const {  // NOLINT(readability-convert-member-functions-to-static): SDL must be running
    std::map<Key, std::string> labels;
    for (const Key key : bindable_keys()) {
        if (is_button(key) || key_name(key).size() > 1) continue;
        const std::string label = SDL_GetKeyName(SDL_GetKeyFromScancode(static_cast<SDL_Scancode>(key)));
        if (!label.empty() && label != key_name(key)) labels[key] = label;
    }
    return labels;
}

}  // namespace stakes

#include "tests/support/virtual_screen.hpp"

#include <unistd.h>

#include "engine/core/error.hpp"

// Last, because their macros take ordinary words.
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

namespace stakes {
namespace {

constexpr int nobody = 65534;

XID newest_window(::Display* connection, int width) {
    XID root = 0;
    XID parent = 0;
    XID* children = nullptr;
    unsigned count = 0;
    XQueryTree(connection, DefaultRootWindow(connection), &root, &parent, &children, &count);
    XID found = 0;
    for (const XID child : std::span(children, count)) {
        XWindowAttributes look{};
        if (XGetWindowAttributes(connection, child, &look) != 0 && look.map_state == IsViewable && look.width == width)
            found = child;
    }
    XFree(children);
    return found;
}

}  // namespace

VirtualScreen::VirtualScreen(int hertz, Size size) {
    server_.emplace(Names{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
                          fmt::format("{}x{}x24", size.width, size.height), "-fakescreenfps",
                          std::to_string(hertz == 0 ? 60 : hertz)});
    if (!eventually([&] { return has(server_->out(), "\n"); })) fail("Xvfb did not start");
    const std::string name = ':' + std::string(trim(server_->out()));
    connection_ = XOpenDisplay(name.c_str());
    if (connection_ == nullptr) fail("cannot reach Xvfb");
    environment_ = {"DISPLAY=" + name};
    XTestFakeMotionEvent(connection_, 0, size.width / 2, size.height - 20, 0);
    XSync(connection_, False);
    if (hertz == 0) return;

    Names words{
        "sway", "--config",
        runtime_.write("sway.conf", fmt::format("xwayland disable\ndefault_border none\noutput * mode --custom {}x{}\n",
                                                size.width, size.height))};
    if (geteuid() == 0) {  // which sway will not run as
        for (const char* name : {"", "sway.conf"}) {
            if (chown((runtime_ / name).c_str(), nobody, nobody) != 0) fail("cannot hand the runtime folder over");
        }
        words.insert(words.begin(), {"setpriv", "--clear-groups", fmt::format("--regid={}", nobody),
                                     fmt::format("--reuid={}", nobody)});
    }
    environment_.push_back("XDG_RUNTIME_DIR=" + runtime_ / "");
    compositor_.emplace(words, Names{environment_[0], environment_[1], "HOME=" + runtime_ / "",
                                     "XDG_CACHE_HOME=" + runtime_ / "", "WLR_BACKENDS=x11", "WLR_RENDERER=pixman"});
    if (!eventually([&] {
            return std::filesystem::exists(runtime_ / "wayland-1") && newest_window(connection_, size.width) != 0;
        }))
        fail("sway did not start: {}", compositor_->wait(0).err);
    XSetInputFocus(connection_, newest_window(connection_, size.width), RevertToPointerRoot, CurrentTime);
    XSync(connection_, False);
    environment_.insert(environment_.end(), {"WAYLAND_DISPLAY=wayland-1", "SDL_VIDEODRIVER=wayland"});
}

VirtualScreen::~VirtualScreen() {
    XCloseDisplay(connection_);
    unsetenv("DISPLAY");
}

void VirtualScreen::adopt() const { setenv("DISPLAY", split(environment_[0], '=')[1].c_str(), 1); }

Nanoseconds VirtualScreen::key(const std::string& name, bool down) {
    XTestFakeKeyEvent(connection_, XKeysymToKeycode(connection_, XStringToKeysym(name.c_str())), down ? True : False,
                      0);
    const Nanoseconds sent = now_ns();
    XFlush(connection_);
    return sent;
}

Nanoseconds VirtualScreen::press(const std::string& name, double hold_ms) {
    const Nanoseconds sent = key(name, true);
    sleep_ms(hold_ms);
    key(name, false);
    return sent;
}

void VirtualScreen::click(int x, int y) {
    XTestFakeMotionEvent(connection_, 0, x, y, 0);
    for (const Bool down : {True, False}) {
        XSync(connection_, False);
        sleep_ms(120);
        XTestFakeButtonEvent(connection_, 1, down, 0);
    }
    XSync(connection_, False);
    sleep_ms(250);
}

void VirtualScreen::bring_forward(int width) {
    if (!eventually([&] { return newest_window(connection_, width) != 0; })) fail("no window is {} pixels wide", width);
    const XID window = newest_window(connection_, width);
    XRaiseWindow(connection_, window);
    XSetInputFocus(connection_, window, RevertToPointerRoot, CurrentTime);
    XSync(connection_, False);
    sleep_ms(400);  // SDL believes a change of focus only after 200 ms
}

void VirtualScreen::close_window(int width) {
    XEvent event{};
    event.xclient = {.type = ClientMessage,
                     .window = newest_window(connection_, width),
                     .message_type = XInternAtom(connection_, "WM_PROTOCOLS", False),
                     .format = 32};
    event.xclient.data.l[0] = static_cast<long>(XInternAtom(connection_, "WM_DELETE_WINDOW", False));
    XSendEvent(connection_, event.xclient.window, False, NoEventMask, &event);
    XSync(connection_, False);
}

void VirtualScreen::set_focus(bool on_the_program) {
    int revert = 0;
    if (!on_the_program) XGetInputFocus(connection_, &focused_, &revert);
    XSetInputFocus(connection_, on_the_program ? focused_ : None, RevertToPointerRoot, CurrentTime);
    XSync(connection_, False);
}

std::uint32_t VirtualScreen::pixel(int x, int y) {
    XImage* image = XGetImage(connection_, DefaultRootWindow(connection_), x, y, 1, 1, AllPlanes, ZPixmap);
    const auto colour = static_cast<std::uint32_t>(XGetPixel(image, 0, 0) & 0xFFFFFF);
    XDestroyImage(image);
    return colour;
}

Where where(const Path& study) {
    if (!has_data(data_file(study))) return {};
    const Table last =
        query(study,
              "SELECT step, task, phase, trial, status = 'complete' FROM steps JOIN sessions ON id = session "
              "WHERE session = (SELECT max(id) FROM sessions) ORDER BY step DESC LIMIT 1");
    if (last.rows() == 0) return {};
    const Row row = last.row(0);
    return {row[0].integer(), row[1].text(), row[2].text(), row[3].integer(), row[4].whole() == 1};
}

Where await_step(const Path& study, int after) {
    Where now;
    if (!eventually([&] { return (now = where(study)).step > after; })) fail("the session is stuck on step {}", after);
    return now;
}

void play_until(const std::function<bool()>& over, VirtualScreen& screen, const Path& study) {
    for (const Nanoseconds began = now_ns(); !over() && now_ns() - began < 120 * second_ns; sleep_ms(450)) {
        const Where now = where(study);
        // The dots are left to run out, so that no press can come too early for ever.
        if (now.complete || now.trial == 0 || now.task != "sell_wait")
            screen.press(now.complete ? "Escape" : now.trial == 0 ? "space" : now.trial % 3 == 0 ? "j" : "f");
    }
}

}  // namespace stakes

#include "engine/display/booth.hpp"

#include <SDL.h>

#include <thread>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

constexpr double uncalibrated_screen_degrees = 16;  // from top to bottom, for a pilot

// One of everything, so that the driver compiles its shaders now and not in the first trial.
Scene warm_up_scene() {
    Scene scene;
    scene.boxes.push_back({{0, 0}, 4, 4, 1, {}});
    scene.dots.push_back({0, 0});
    scene.write("…", {0, 0}, {.colour = rgb(0x303030)});
    return scene;
}

}  // namespace

Booth::Booth(const Machine& machine, const Equipment& equipment, bool pilot, const Controls& controls, bool any_rate)
    : machine_(machine),
      equipment_(equipment),
      pilot_(pilot),
      any_rate_(any_rate),
      controls_(&controls),
      port_(equipment.triggers ? std::make_unique<TriggerPort>(machine.port, machine.baud) : nullptr),
      window_(pilot ? "Stakes (pilot)" : "Stakes",
              pilot      ? Window::Mode::stimulus_window
              : any_rate ? Window::Mode::full_screen
                         : Window::Mode::full_screen_at_60,
              machine.screen),
      input_(window_, [this](const Press& press) { on_press(press); }),
      screen_width_px_(window_.screen_width_px()) {
    apparatus_.key_labels = input_.local_labels();
    flips_.reserve(events_.size());
}

void Booth::run(const std::function<void()>& frames) {
    std::atomic<bool> done = false;
    std::exception_ptr failure;
    SDL_GL_MakeCurrent(window_.handle(), nullptr);
    {
        const std::jthread frame_thread([&] {
            // On two cores, a high priority would only hold up the window system, and with it the keys.
            if (SDL_GetCPUCount() > 2) SDL_SetThreadPriority(SDL_THREAD_PRIORITY_HIGH);
            SDL_GL_MakeCurrent(window_.handle(), window_.context());
            try {
                renderer_ = std::make_unique<Renderer>();
                frames();
            } catch (...) {
                failure = std::current_exception();
            }
            swapper_.reset();
            renderer_.reset();
            SDL_GL_MakeCurrent(window_.handle(), nullptr);
            done = true;
        });
        input_.pump_until(done);
    }

    if (failure) std::rethrow_exception(failure);
}

FrameLock Booth::lock_frames() {
    swapper_ = locked_swapper(window_.handle());
    const Scene scene = warm_up_scene();
    std::vector<Flip> flips;
    const auto swap = [&](std::size_t count, Nanoseconds dawdle_ns) {
        std::vector<Nanoseconds> returns{now_ns()};
        while (returns.size() <= count && returns.back() - returns[0] < second_ns * 3 / 2) {
            std::this_thread::sleep_for(std::chrono::nanoseconds(dawdle_ns));
            draw(scene);
            swapper_->swap(0);
            swapper_->collect(flips);
            returns.push_back(now_ns());
        }
        return median_interval(returns);
    };
    swap(20, 0);
    flips.clear();
    const Nanoseconds brisk = swap(60, 0);
    const Nanoseconds dawdle = brisk / 4;
    const Nanoseconds dawdling = swap(30, dawdle);
    FrameLock lock = judge_frame_lock(flips, swaps_block(brisk, dawdling, dawdle), any_rate_);
    apparatus_.refreshes_per_frame = lock.refreshes_per_frame;
    apparatus_.frame_hz = lock.frame_hz;
    if (lock.fit()) {
        swapper_ = locked_swapper(window_.handle());  // without the reports still due
    } else {
        lock.source = TimeSource::timer;
        swapper_ = timer_swapper(window_.handle());
    }
    Tick discarded;
    input_.read(discarded);
    return lock;
}

Apparatus Booth::set_apparatus(double degrees) {
    const Size size = input_.window_pixels();
    apparatus_.width_px = size.width;
    apparatus_.height_px = size.height;
    const int room = std::min(size.width, size.height);
    apparatus_.pixels_per_degree = machine_.calibrated()
                                       ? machine_.pixels_per_degree(pilot_ ? screen_width_px_ : size.width)
                                       : room / std::max(uncalibrated_screen_degrees, degrees * 1.1);
    if (degrees * apparatus_.pixels_per_degree > room) {
        refuse("the stimulus needs {:.1f}°, but this {} is only {:.1f}° high at {} cm. Sit closer, or make it smaller.",
               degrees, pilot_ ? "window" : "screen", room / apparatus_.pixels_per_degree, *machine_.distance_cm);
    }
    return apparatus_;
}

void Booth::begin(const Step& step, const Attempt& /*attempt*/, int /*first_frame*/) {
    awaiting_response_ = false;
    for (std::size_t code = 0; code < answers_.size(); ++code)
        answers_[code] = step.answered_by(static_cast<Key>(code));
    input_.allow_cursor(step.wants(Key::click));
    input_.allow_text(step.wants(Key::typed));
}

void Booth::draw(const Scene& scene) {
    const Size size = input_.window_pixels();
    renderer_->draw(scene, size, apparatus_.pixels_per_degree);
    if (pilot_) renderer_->annotate("PILOT", size);
    if (equipment_.photodiode) Renderer::draw_patch(scene.patch_lit, size);
}

void Booth::show(const Scene& scene) {
    // Only the task can tell whether a click hit anything, so its trigger waits for this frame.
    if (scene.event == Event::response && awaiting_response_.exchange(false) && click_ns_ != 0)
        signal(Event::response, click_ns_);
    events_[frame_ % events_.size()] = scene.event == Event::response ? Event::none : scene.event;
    for (int refresh = 0; refresh < apparatus_.refreshes_per_frame; ++refresh) {
        draw(scene);
        swapper_->swap(refresh == 0 ? frame_ : Swapper::repeat);
        if (refresh == 0) gather_flips();
    }
    ++frame_;
}

void Booth::gather_flips() {
    const std::size_t known = flips_.size();
    swapper_->collect(flips_);
    for (const Flip& flip : std::span(flips_).subspan(known)) {
        if (const Event event = events_[flip.frame % events_.size()]; event != Event::none) overdue_ = event;
        if (flip.shown()) signal(std::exchange(overdue_, Event::none), flip.time_ns);
    }
}

void Booth::read(Tick& tick) {
    tick.frame = frame_;
    tick.flips.assign(flips_.begin(), flips_.end());
    flips_.clear();
    input_.read(tick);
    tick.situation.held = controls_->held;
    tick.situation.closed = tick.situation.closed || controls_->stop;
}

void Booth::on_press(const Press& press) {
    if (!answers_.at(static_cast<std::size_t>(press.key))) return;
    if (press.key == Key::click) {
        click_ns_ = press.time_ns;
    } else if (awaiting_response_.exchange(false)) {
        signal(Event::response, press.time_ns);
    }
}

void Booth::signal(Event event, Nanoseconds time_ns) {
    if (!port_ || event == Event::none) return;
    const std::array codes{0, equipment_.onset_code, equipment_.switch_code, equipment_.response_code,
                           equipment_.feedback_code};
    port_->send(event, codes[static_cast<int>(event)], time_ns);
    if (event == Event::feedback) awaiting_response_ = false;  // a key after the deadline is no response
    if (event != Event::onset) return;
    click_ns_ = 0;
    awaiting_response_ = true;
}

void Booth::collect(std::vector<SentTrigger>& triggers) {
    if (port_) port_->collect(triggers);
}

}  // namespace stakes

#include <SDL.h>
#include <SDL_syswm.h>
#include <presentation-time.h>
#include <wayland-client.h>

#include <array>
#include <ctime>

#include "engine/display/platform.hpp"

namespace stakes {
namespace {

// Asks the compositor, through wp_presentation, when each frame was shown.
class WaylandSwapper : public Swapper {
public:
    WaylandSwapper(SDL_Window* window, const SDL_SysWMinfo& system)
        : window_(window),
          connection_(system.info.wl.display),
          surface_(system.info.wl.surface),
          queue_(wl_display_create_queue(connection_)) {
        // A queue of its own keeps these events on the frame thread, away from SDL's.
        auto* wrapper = static_cast<wl_display*>(wl_proxy_create_wrapper(connection_));
        wl_proxy_set_queue(reinterpret_cast<wl_proxy*>(wrapper), queue_);
        wl_registry* registry = wl_display_get_registry(wrapper);
        wl_proxy_wrapper_destroy(wrapper);
        static constexpr wl_registry_listener listener{on_global, [](void*, wl_registry*, std::uint32_t) {}};
        wl_registry_add_listener(registry, &listener, this);
        wl_display_roundtrip_queue(connection_, queue_);
        wl_display_roundtrip_queue(connection_, queue_);  // for the clock's name
        wl_registry_destroy(registry);
    }
    WaylandSwapper(const WaylandSwapper&) = delete;
    WaylandSwapper& operator=(const WaylandSwapper&) = delete;

    ~WaylandSwapper() override {
        for (Pending& pending : pending_) pending.settle();
        if (presentation_ != nullptr) wp_presentation_destroy(presentation_);
        wl_event_queue_destroy(queue_);
    }

    bool offered() const { return presentation_ != nullptr; }

    void swap(int frame) override {
        if (frame != repeat) {
            static constexpr wp_presentation_feedback_listener listener{
                [](void*, struct wp_presentation_feedback*, wl_output*) {}, on_presented,
                [](void* pending, struct wp_presentation_feedback*) { static_cast<Pending*>(pending)->settle(); }};
            Pending& pending = pending_[asked_++ % pending_.size()];
            pending = {wp_presentation_feedback(presentation_, surface_), clock_, {.frame = frame}};
            wp_presentation_feedback_add_listener(pending.feedback, &listener, &pending);
        }
        SDL_GL_SwapWindow(window_);
    }

    void collect(std::vector<Flip>& flips) override {
        wl_display_dispatch_queue_pending(connection_, queue_);
        for (; reported_ < asked_; ++reported_) {
            Pending& pending = pending_[reported_ % pending_.size()];
            if (pending.feedback != nullptr && asked_ - reported_ < pending_.size()) break;
            pending.settle();  // a frame that the compositor never speaks of was not shown
            flips.push_back(pending.flip);
        }
    }

private:
    struct Pending {
        struct wp_presentation_feedback* feedback = nullptr;
        clockid_t clock = CLOCK_MONOTONIC;
        Flip flip;

        void settle() {
            if (feedback != nullptr) wp_presentation_feedback_destroy(feedback);
            feedback = nullptr;
        }
    };

    static void on_global(void* data, wl_registry* registry, std::uint32_t name, const char* interface,
                          std::uint32_t /*version*/) {
        if (std::string_view(interface) != wp_presentation_interface.name) return;
        auto& self = *static_cast<WaylandSwapper*>(data);
        self.presentation_ =
            static_cast<wp_presentation*>(wl_registry_bind(registry, name, &wp_presentation_interface, 1));
        static constexpr wp_presentation_listener listener{[](void* clock, wp_presentation*, std::uint32_t id) {
            *static_cast<clockid_t*>(clock) = static_cast<clockid_t>(id);
        }};
        wp_presentation_add_listener(self.presentation_, &listener, &self.clock_);
    }

    static void on_presented(void* data, struct wp_presentation_feedback* /*feedback*/, std::uint32_t seconds_high,
                             std::uint32_t seconds_low, std::uint32_t nanoseconds, std::uint32_t /*refresh*/,
                             std::uint32_t /*count_high*/, std::uint32_t /*count_low*/, std::uint32_t /*flags*/) {
        auto& pending = *static_cast<Pending*>(data);
        pending.flip.source = TimeSource::presentation;
        pending.flip.time_ns = (Nanoseconds{seconds_high} << 32 | seconds_low) * second_ns + nanoseconds;
        if (timespec theirs{}; pending.clock != CLOCK_MONOTONIC && clock_gettime(pending.clock, &theirs) == 0) {
            pending.flip.time_ns += now_ns() - (theirs.tv_sec * second_ns + theirs.tv_nsec);
        }
        pending.settle();
    }

    SDL_Window* window_;
    wl_display* connection_;
    wl_surface* surface_;
    wl_event_queue* queue_;
    wp_presentation* presentation_ = nullptr;
    clockid_t clock_ = CLOCK_MONOTONIC;
    std::array<Pending, 16> pending_{};
    std::size_t asked_ = 0;
    std::size_t reported_ = 0;
};

}  // namespace

std::unique_ptr<Swapper> wayland_swapper(SDL_Window* window) {
    SDL_SysWMinfo system{};
    SDL_VERSION(&system.version);
    if (SDL_GetWindowWMInfo(window, &system) == SDL_FALSE || system.subsystem != SDL_SYSWM_WAYLAND) return nullptr;
    auto swapper = std::make_unique<WaylandSwapper>(window, system);
    if (!swapper->offered()) return nullptr;
    return swapper;
}

}  // namespace stakes

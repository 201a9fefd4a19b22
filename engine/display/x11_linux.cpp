#include <SDL.h>
#include <SDL_syswm.h>

#include "engine/core/strings.hpp"
#include "engine/display/platform.hpp"

namespace stakes {
namespace {

// As GLX_OML_sync_control and GLX 1.1 declare them.
using WaitForSbc = Bool (*)(::Display*, XID, std::int64_t target, std::int64_t* ust, std::int64_t* msc,
                            std::int64_t* sbc);
using QueryExtensions = const char* (*)(::Display*, int screen);

class GlxSwapper : public PromptSwapper {
public:
    GlxSwapper(SDL_Window* window, const SDL_SysWMinfo& system, WaitForSbc wait)
        : window_(window), connection_(system.info.x11.display), drawable_(system.info.x11.window), wait_(wait) {}

private:
    Flip swap_and_time() override {
        const Nanoseconds asked = now_ns();
        SDL_GL_SwapWindow(window_);
        std::int64_t microseconds = 0;
        std::int64_t refreshes = 0;
        std::int64_t swaps = 0;
        // A target of 0 waits for every swap asked for so far.
        const bool answered = wait_(connection_, drawable_, 0, &microseconds, &refreshes, &swaps) != 0;
        const Nanoseconds now = now_ns();
        // The extension does not say which clock it uses. Mesa's is the steady one; any other is of no use here.
        const bool steady =
            answered && microseconds > (asked - frame_ns) / 1000 && microseconds < (now + frame_ns) / 1000;
        return {.time_ns = steady ? microseconds * 1000 : now,
                .source = steady ? TimeSource::presentation : TimeSource::swap};
    }

    SDL_Window* window_;
    ::Display* connection_;
    XID drawable_;
    WaitForSbc wait_;
};

}  // namespace

std::unique_ptr<Swapper> glx_swapper(SDL_Window* window) {
    SDL_SysWMinfo system{};
    SDL_VERSION(&system.version);
    if (SDL_GetWindowWMInfo(window, &system) == SDL_FALSE || system.subsystem != SDL_SYSWM_X11) return nullptr;
    const auto query = reinterpret_cast<QueryExtensions>(SDL_GL_GetProcAddress("glXQueryExtensionsString"));
    const auto wait = reinterpret_cast<WaitForSbc>(SDL_GL_GetProcAddress("glXWaitForSbcOML"));
    if (query == nullptr || wait == nullptr) return nullptr;
    const char* extensions = query(system.info.x11.display, DefaultScreen(system.info.x11.display));
    if (extensions == nullptr || index_of(split(extensions, ' '), "GLX_OML_sync_control") < 0) return nullptr;
    return std::make_unique<GlxSwapper>(window, system, wait);
}

}  // namespace stakes

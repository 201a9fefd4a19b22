#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "engine/display/booth.hpp"

namespace stakes {
namespace {

struct Timing : Command {
    Machine machine = load_machine();

    Options options(const Lab& /*lab*/) override {
        return {bounded("--screen", "Which screen to test, from 1", &machine.screen, 1, 16)};
    }

    int run(const Lab& /*lab*/, const Work& /*work*/) override {
        const Controls controls;
        Booth booth(machine, {}, false, controls);
        FrameLock lock;
        booth.run([&] { lock = booth.lock_frames(); });
        if (json_messages) announce(lock.message(), true);
        print(fmt::format("{}\nScreen {} of: {}\nDrawn by: {}\n", lock.explanation, machine.screen,
                          join(booth.window().screens(), "; "), booth.window().renderer_name()));
        if (lock.fit())
            print(lock.source == TimeSource::presentation ? "Frame times are the system's presentation times.\n"
                                                          : "Frame times are those at which swaps complete.\n");
        return lock.fit() ? 0 : 1;
    }
};

}  // namespace

std::unique_ptr<Command> command::timing() { return std::make_unique<Timing>(); }

}  // namespace stakes

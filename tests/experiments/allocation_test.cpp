#include <dlfcn.h>

#include "app/lab/presets.hpp"
#include "engine/store/disk_recorder.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/process.hpp"

namespace {

thread_local long allocations = 0;

}  // namespace

// Counted, and passed on to the library's.
void* operator new(std::size_t size) {  // NOLINT(misc-new-delete-overloads)
    static const auto next = reinterpret_cast<void* (*)(std::size_t)>(dlsym(RTLD_NEXT, "_Znwm"));
    ++allocations;
    return next(size);
}

namespace stakes {
namespace {

// Here, because the sanitizers cannot run under a limit of memory either.
TEST_CASE("running out of memory is said in words, with what to do") {
    const Scratch scratch;
    const std::string study = scratch.study("s", R"(task = [{type = "bandit"}])");
    Names command{"prlimit", "--as=250000000"};
    std::ranges::copy(stakes_command({"power", study, "--participants", "1000000", "--threads", "2"}),
                      std::back_inserter(command));
    const Ended ended = Process(command).wait();
    CHECK(ended.status == 1);
    CHECK_HAS(ended.err, "stakes: there is not enough memory for this. Close other programs");
}

TEST_CASE("while dots run, the frame thread allocates nothing and does not wait for a stalled disk") {
    const Scratch scratch;
    const std::string folder = scratch.study("s", quick_study);
    FakeDisplay closed;
    closed.situation.closed = true;
    record_session(folder, "p", closed);
    Store store = lab().open(folder, Store::Access::write);
    Database other(data_file(folder), false);
    const Study study = study_from(quick_study);
    FakeDisplay display;
    display.lag = 2;
    long at_last_frame = 0;
    int moving_frames = 0;
    bool stalled = false;
    display.act = [&](const Attempt& attempt, int, const Scene& scene) {
        const bool moving = scene.patch_lit && !scene.dots.empty();
        const long fresh = allocations - at_last_frame;
        if (moving) CHECK(fresh == 0);
        if (moving && ++moving_frames % 60 == 0) display.press(Key::space, display.now());
        // The lock lasts from before the dots until after them: a frame thread that waited for it would never go on.
        if (const bool wanted = attempt.type == "sell_wait" && attempt.record.empty();
            std::exchange(stalled, wanted) != wanted)
            other.script(wanted ? "BEGIN EXCLUSIVE" : "COMMIT");
        sleep_ms(0.2);
        at_last_frame = allocations;
        return false;
    };
    DiskRecorder recorder(store, 1, [](const Message&) {});
    CHECK(play(setup_of(study, {}, 2), display, recorder).complete);
    CHECK(moving_frames > 100);
    CHECK(allocations > 0);
}

TEST_CASE("in a trial of cards, the frame thread allocates only as it records the choice") {
    for (const char* preset : {"demo", "iowa", "reversal", "drifting", "pairs"}) {
        const Study study = preset_study(lab(), preset);
        FakeDisplay display;
        long at_last_frame = 0;
        int allocating = 0;
        display.act = [&](const Attempt& attempt, int frame, const Scene&) {
            allocating += attempt.type == "bandit" && frame > 0 && frame != 31 && allocations != at_last_frame ? 1 : 0;
            if (attempt.type == "bandit" && frame == 30) display.press(button_key(1), display.now());
            display.situation.closed = attempt.trial == 20;
            at_last_frame = allocations;
            return attempt.type == "bandit";
        };
        MemoryRecorder recorder;
        CHECK(play(setup_of(study), display, recorder).trials == 19);
        CHECK_MESSAGE(allocating == 0, preset);
    }
}

}  // namespace
}  // namespace stakes

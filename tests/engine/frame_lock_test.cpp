
#include "engine/session/frame_lock.hpp"
#include "tests/support/check.hpp"

namespace stakes {
namespace {

FrameLock judged(double hertz, double jitter_ms = 0, int late_every = 0) {
    Random random(1, "jitter");
    std::vector<Flip> flips;
    for (int swap = 0, refresh = 0; swap < 90; ++swap, ++refresh) {
        if (late_every > 0 && swap % late_every == late_every - 1) ++refresh;
        flips.push_back({swap,
                         static_cast<Nanoseconds>(1e9 + refresh * 1e9 / hertz + 1e6 * jitter_ms * random.normal()),
                         TimeSource::swap});
    }
    return judge_frame_lock(flips, true);
}

TEST_CASE("multiples of 60 Hz lock, and each frame is held to match") {
    for (const auto& [hertz, hold] : {std::pair{60.0, 1}, {59.94, 1}, {119.88, 2}, {180, 3}, {240, 4}}) {
        const FrameLock lock = judged(hertz, 0.02);
        CHECK(lock.verdict == FrameLock::Verdict::locked);
        CHECK(lock.refreshes_per_frame == hold);
        CHECK_NEAR(lock.refresh_hz, hertz, 0.02);
    }
}

TEST_CASE("other rates are unfit, with the fix") {
    for (const double hertz : {61.0, 75.0, 144.0, 165.0}) CHECK_HAS(judged(hertz).explanation, "Set the screen to 60");
    CHECK_HAS(judged(30).explanation, "too slow");
    CHECK_FALSE(judged(75).fit());
    for (const int rate : {59, 60, 119, 120, 240}) CHECK(divides_by_60(rate));
    for (const int rate : {0, 30, 61, 75, 144}) CHECK_FALSE(divides_by_60(rate));
}

TEST_CASE("jitter and a few late frames run, but many do not") {
    CHECK(judged(60, 1).verdict == FrameLock::Verdict::jittery);
    const FrameLock late = judged(60, 0, 30);
    CHECK(late.verdict == FrameLock::Verdict::jittery);
    CHECK(late.late == 3);
    CHECK_NEAR(late.refresh_hz, 60, 0.001);
    CHECK_HAS(judged(60, 0, 4).explanation, "Close other");
}

TEST_CASE("a renderer that merely takes 16.7 ms is not taken for a locked one") {
    CHECK(swaps_block(frame_ns, frame_ns + 100'000, frame_ns / 4));
    CHECK_FALSE(swaps_block(frame_ns, frame_ns + frame_ns / 4, frame_ns / 4));
    CHECK_HAS(judge_frame_lock({}, false).explanation, "vertical sync");
}

}  // namespace
}  // namespace stakes

#pragma once

#include <span>
#include <string>

#include "engine/core/message.hpp"
#include "engine/core/tick.hpp"

namespace stakes {

// What a display's refresh was measured to be, and whether it can show 60 frames a second.
struct FrameLock {
    enum class Verdict { locked, jittery, unfit };  // from the best

    Verdict verdict = Verdict::unfit;
    double refresh_hz = 0;
    int refreshes_per_frame = 1;
    double jitter_ms = 0;  // the SD of the time between refreshes
    int late = 0;
    TimeSource source = TimeSource::timer;
    std::string explanation;
    double frame_hz = frames_per_second;

    bool fit() const { return verdict != Verdict::unfit; }
    Message message() const;
};

constexpr auto spellings(FrameLock::Verdict /*verdict*/) { return std::array{"locked", "jittery", "unfit"}; }

// `flips` are the reports of consecutive swaps. With `any_rate`, frames are the screen's own if 60 a second cannot be
// had.
FrameLock judge_frame_lock(std::span<const Flip> flips, bool swaps_block, bool any_rate = false);

// Swaps that wait for the screen come no later when the program dawdles for a part of each frame.
bool swaps_block(Nanoseconds brisk_interval, Nanoseconds dawdling_interval, Nanoseconds dawdle);

Nanoseconds median_interval(std::span<const Nanoseconds> times);

// For choosing among a screen's modes, whose rates are given as whole numbers.
bool divides_by_60(int refresh_hz);

}  // namespace stakes

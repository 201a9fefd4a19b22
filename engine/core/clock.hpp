#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>

namespace stakes {

using Nanoseconds = std::int64_t;

constexpr int frames_per_second = 60;
constexpr Nanoseconds second_ns = 1'000'000'000;
constexpr Nanoseconds frame_ns = second_ns / frames_per_second;

inline Nanoseconds now_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline int to_frames(double seconds, double frame_hz = frames_per_second) {
    return static_cast<int>(std::lround(seconds * frame_hz));
}
inline Nanoseconds period_of(double frame_hz) { return static_cast<Nanoseconds>(second_ns / frame_hz); }
inline double to_ms(Nanoseconds span) { return static_cast<double>(span) / 1e6; }

}  // namespace stakes

#include "engine/session/frame_lock.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stakes {
namespace {

constexpr double rate_tolerance = 0.005;  // admits 59.94 Hz
constexpr double slowest_screen_hz = 47;
constexpr double steady_jitter_ms = 0.5;
constexpr double most_late_share = 0.1;

// Fits a line through the flips, so that neither jitter nor a lost refresh biases the rate.
void measure(FrameLock& lock, std::span<const Nanoseconds> times) {
    const double usual_ms = std::max(0.01, to_ms(median_interval(times)));
    double refresh = 0;
    double sum_x = 0;
    double sum_y = 0;
    double sum_xx = 0;
    double sum_xy = 0;
    double squares = 0;
    for (std::size_t at = 1; at < times.size(); ++at) {
        const double interval = to_ms(times[at] - times[at - 1]);
        const double refreshes = std::round(interval / usual_ms);
        lock.late += refreshes > 1 ? 1 : 0;
        squares += std::pow(interval - refreshes * usual_ms, 2);
        refresh += refreshes;
        const double elapsed = to_ms(times[at] - times[0]);
        sum_x += refresh;
        sum_y += elapsed;
        sum_xx += refresh * refresh;
        sum_xy += refresh * elapsed;
    }
    const auto count = static_cast<double>(times.size());
    lock.refresh_hz = 1000 * (count * sum_xx - sum_x * sum_x) / (count * sum_xy - sum_x * sum_y);
    lock.jitter_ms = std::sqrt(squares / (count - 1));
}

}  // namespace

Message FrameLock::message() const {
    constexpr std::array kinds{Message::Kind::display_locked, Message::Kind::display_jittery,
                               Message::Kind::display_unfit};
    return {kinds.at(static_cast<std::size_t>(verdict)), explanation};
}

Nanoseconds median_interval(std::span<const Nanoseconds> times) {
    std::vector<Nanoseconds> intervals;
    for (std::size_t at = 1; at < times.size(); ++at) intervals.push_back(times[at] - times[at - 1]);
    std::ranges::sort(intervals);
    return intervals.empty() ? 0 : intervals[intervals.size() / 2];
}

bool swaps_block(Nanoseconds brisk_interval, Nanoseconds dawdling_interval, Nanoseconds dawdle) {
    constexpr Nanoseconds fastest_screen = second_ns / 600;
    return brisk_interval > fastest_screen && dawdling_interval - brisk_interval < dawdle / 2;
}

bool divides_by_60(int refresh_hz) { return refresh_hz > 0 && (refresh_hz + 1) % frames_per_second <= 1; }

FrameLock judge_frame_lock(std::span<const Flip> flips, bool swaps_block, bool any_rate) {
    FrameLock lock;
    std::vector<Nanoseconds> times;
    for (const Flip& flip : flips) {
        if (!flip.shown()) continue;
        times.push_back(flip.time_ns);
        lock.source = flip.source;
    }
    if (!swaps_block || times.size() < 20 || times.back() <= times.front()) {
        lock.explanation =
            "Unfit: swaps do not wait for the screen's refresh, so nobody can know when a frame appears. This is usual "
            "on a "
            "remote or virtual display, or with vertical sync turned off in the graphics driver. Use a monitor "
            "attached to "
            "this machine, and turn vertical sync on and variable refresh off.";
        return lock;
    }
    measure(lock, times);
    lock.late += static_cast<int>(flips.size() - times.size());
    const double multiple = lock.refresh_hz / frames_per_second;
    const int hold = std::max(1, static_cast<int>(std::lround(multiple)));
    const bool is_multiple = std::abs(multiple / hold - 1) <= rate_tolerance;
    const bool too_slow = lock.refresh_hz < slowest_screen_hz;
    if (!is_multiple && (!any_rate || too_slow)) {
        lock.explanation = fmt::format(
            "Unfit: frames appear at {:.2f} Hz, which is no multiple of 60, so stimuli would move at the wrong speed. "
            "{}",
            lock.refresh_hz,
            too_slow
                ? "The machine may be too slow for this screen: install its graphics driver, lower the resolution, or "
                  "set the screen to 60 Hz."
                : "Set the screen to 60, 120, 180 or 240 Hz. A study without moving stimuli can run at this rate.");
    } else if (lock.late > most_late_share * static_cast<double>(flips.size()) ||
               lock.jitter_ms > 250 / lock.refresh_hz) {
        lock.explanation = fmt::format(
            "Unfit: the screen runs at {:.2f} Hz, but {} of {} frames were late and the jitter is {:.2f} ms. Close "
            "other "
            "programs, plug in the power, and turn off desktop effects and variable refresh.",
            lock.refresh_hz, lock.late, flips.size(), lock.jitter_ms);
    } else {
        lock.refreshes_per_frame = is_multiple ? hold : 1;
        if (!is_multiple) lock.frame_hz = lock.refresh_hz;
        const bool steady = lock.late == 0 && lock.jitter_ms <= steady_jitter_ms;
        lock.verdict = steady ? FrameLock::Verdict::locked : FrameLock::Verdict::jittery;
        lock.explanation =
            fmt::format("{} {:.2f} Hz{}; jitter {:.2f} ms, {} of {} frames late. {}",
                        steady ? "Locked at" : "Locked but jittery at", lock.refresh_hz,
                        lock.refreshes_per_frame > 1 ? fmt::format(", each frame held for {} refreshes", hold) : "",
                        lock.jitter_ms, lock.late, flips.size(),
                        steady ? "This display is fit for data."
                               : "Sessions run, and record this. Closing other programs may steady it.");
    }
    return lock;
}

}  // namespace stakes

#pragma once

#include <compare>

namespace stakes::sell_wait {

// The rules of a trial that participants and agents both know. Frames count from 1.
struct Market {
    int frames = 180;
    int earliest = 2;  // switch frame
    int latest = 180;
    double good_reward = 2.5;
    double bad_reward = 1;

    static bool is_good(bool good_first, int switch_frame, int frame) { return (frame < switch_frame) == good_first; }
    double payoff(bool good, int frame, double cost) const {
        return (good ? good_reward : bad_reward) - (frame - 1) * cost;
    }
    // The chance that the market switches on this frame, if it has not yet.
    double hazard(int frame) const { return frame < earliest ? 0 : frame >= latest ? 1 : 1.0 / (latest - frame + 1); }
    auto operator<=>(const Market&) const = default;
};

}  // namespace stakes::sell_wait

#pragma once

#include <string_view>

#include "engine/core/scene.hpp"

namespace stakes {

struct Meter {
    double criterion = 1;
    double before = 0;  // the total before the last card
    double total = 0;
    std::string_view bonus;
    std::string_view yes;
    std::string_view no;
    bool can_lose = false;  // the scale then reaches below 0
};

// An upright meter from 0 to the criterion, with the last card's step and the bonus sign.
void draw_meter(Scene& scene, const Meter& meter);

}  // namespace stakes
